#include "import/text.hpp"

#include <algorithm>

#include "model/characters.hpp"

namespace serialab::import {
namespace {

/// In runs whose count fits a byte, which the compiler then makes sixteen at a time.
uint32_t countBytes(std::string_view bytes, auto matches) {
  constexpr size_t runLength = 240;
  uint32_t total = 0;
  for (size_t begin = 0; begin < bytes.size(); begin += runLength) {
    uint8_t count = 0;
    for (const unsigned char byte : bytes.substr(begin, runLength)) count += matches(byte) ? 1 : 0;
    total += count;
  }
  return total;
}

uint32_t charactersIn(std::string_view bytes) {
  return countBytes(bytes, [](unsigned char byte) { return startsCharacter(byte); });
}

}  // namespace

Text::Text(std::string_view whole, size_t pieceSize)
    : size_(whole.size()),
      fill_([whole](uint32_t offset, std::span<char> into) { whole.copy(into.data(), into.size(), offset); }),
      pieceSize_(pieceSize) {}

uint32_t Text::start() const {
  std::string first;
  return piece(0, 3, first) == "\xEF\xBB\xBF" ? 3 : 0;
}

std::string_view Text::piece(uint32_t begin, size_t length, std::string& buffer) const {
  length = std::min<size_t>(length, size_ - begin);
  if (buffer.size() < length) buffer.resize(length);
  if (length > 0) fill_(begin, {buffer.data(), length});
  return {buffer.data(), length};
}

Text::Place Text::advance(Place place, uint32_t begin, uint32_t end) const {
  // One byte more tells a CR that ends a line from one before an LF.
  const std::string_view more = piece(begin, end - begin + 1, buffer_);
  const std::string_view bytes = more.substr(0, end - begin);
  const bool isPlain = countBytes(bytes, [](unsigned char byte) { return byte >= 0x80 || byte == '\r'; }) == 0;
  place.line += countBytes(bytes, [](unsigned char byte) { return byte == '\n'; });
  for (size_t at = 0; !isPlain && at < bytes.size(); ++at) {
    if (bytes[at] == '\r' && !more.substr(at).starts_with("\r\n")) ++place.line;
  }
  place.utf16Offset +=
      isPlain ? bytes.size() : charactersIn(bytes) + countBytes(bytes, [](unsigned char byte) { return byte >= 0xF0; });
  const size_t lineStart = bytes.find_last_of("\r\n") + 1;
  if (lineStart > 0) place.column = 1;
  place.column += charactersIn(bytes.substr(lineStart));
  if (begin == 0 && end > 0 && lineStart == 0 && start() > 0) --place.column;
  return place;
}

Text::Place Text::placeOf(uint32_t position) const {
  position = std::min(position, size_);
  const size_t index = position / pieceSize_;
  while (places_.size() <= index)
    places_.push_back(advance(places_.back(), (places_.size() - 1) * pieceSize_, places_.size() * pieceSize_));
  return advance(places_[index], index * pieceSize_, position);
}

}  // namespace serialab::import
