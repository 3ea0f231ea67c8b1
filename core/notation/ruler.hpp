#pragma once

#include "notation/source.hpp"

namespace serialab::notation {

/// Measures places on one line of the original text, from left to right, as a fixed-width font shows them.
class Ruler {
 public:
  Ruler(const Source& source, uint32_t onLine) : text_(source.original()), at_(lineStart(text_, onLine)) {}

  uint32_t column(uint32_t byte) {
    constexpr uint32_t tabStop = 8;
    for (; at_ < byte; ++at_)
      column_ += text_[at_] == '\t' ? tabStop - column_ % tabStop : (text_[at_] & 0xC0) != 0x80 ? 1 : 0;
    return column_;
  }
  Span place(Span span) { return {column(span.begin), column(span.end)}; }

 private:
  std::string_view text_;
  size_t at_;
  uint32_t column_ = 0;
};

}  // namespace serialab::notation
