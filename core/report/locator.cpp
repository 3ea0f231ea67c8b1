#include "report/locator.hpp"

#include <algorithm>

#include "model/characters.hpp"
#include "model/diagnostic.hpp"
#include "notation/source.hpp"
#include "notation/text.hpp"

namespace serialab::report {
namespace {

constexpr uint32_t blockSize = 16;
constexpr size_t longestQuote = 160;

uint32_t utf16Units(std::string_view bytes) {
  uint32_t units = 0;
  for (unsigned char byte : bytes) units += byte >= 0xF0 ? 2 : startsCharacter(byte) ? 1 : 0;
  return units;
}

}  // namespace

Locator::Locator(std::string_view text) : text_(text), unitsBeforeBlock_{0} {}

uint32_t Locator::offset(uint32_t byte) const {
  const size_t end = std::min<size_t>(byte, text_.size());
  for (size_t at = (unitsBeforeBlock_.size() - 1) * blockSize; at + blockSize <= end; at += blockSize) {
    unitsBeforeBlock_.push_back(unitsBeforeBlock_.back() + utf16Units(text_.substr(at, blockSize)));
  }
  return unitsBeforeBlock_[end / blockSize] + utf16Units(text_.substr(end - end % blockSize, end % blockSize));
}

result::Quote Locator::quote(Span bytes) const {
  uint32_t& line = lines_[bytes.begin];
  if (line == 0) line = 1 + lineEndsIn(text_, 0, bytes.begin);
  const size_t start = notation::lineStart(text_, bytes.begin);
  const std::string_view whole =
      notation::trimEnd(notation::trimStart(text_.substr(start, notation::lineEnd(text_, start) - start)));
  // If what is quoted lies too far into a long line, the line's beginning gives way.
  const size_t indent = whole.data() - text_.data();
  const size_t from = std::min<size_t>(bytes.end - indent, whole.size()) > longestQuote ? bytes.begin - indent : 0;
  std::string kept(from > 0 ? "…" : "");
  kept += wholeCharacters(whole, from, longestQuote);
  if (from + longestQuote < whole.size()) kept += "…";
  return {{span(bytes)}, line, std::move(kept)};
}

result::Diagnostic Locator::diagnostic(result::Diagnostic::Severity severity, const std::string& message,
                                       Span bytes) const {
  const std::string_view before = text_.substr(0, bytes.begin);
  const uint32_t line = 1 + lineEndsIn(text_, 0, before.size());
  const uint32_t column =
      1 + std::ranges::count_if(before.substr(notation::lineStart(before, before.size())), startsCharacter);
  return {severity, message, line, column, {span(bytes)}};
}

}  // namespace serialab::report
