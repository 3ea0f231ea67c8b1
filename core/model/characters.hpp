#pragma once

// Text is UTF-8, in which a character may take several bytes.
#include <algorithm>
#include <string_view>

namespace serialab {

inline bool startsCharacter(unsigned char byte) { return (byte & 0xC0) != 0x80; }

/// The characters that lie wholly in the `length` bytes from `begin` on.
inline std::string_view wholeCharacters(std::string_view text, size_t begin, size_t length) {
  size_t end = std::min(begin + length, text.size());
  while (begin > 0 && begin < end && !startsCharacter(text[begin])) ++begin;
  while (begin < end && end < text.size() && !startsCharacter(text[end])) --end;
  return text.substr(begin, end - begin);
}

}  // namespace serialab
