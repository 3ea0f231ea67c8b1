#include "report/phrases.hpp"

#include <charconv>

#include "model/characters.hpp"

namespace serialab::report {

std::vector<result::TxnName> txnNames(const Names& names, std::span<const TxnId> txns) {
  std::vector<result::TxnName> words;
  for (TxnId txn : txns) words.push_back(names(txn));
  return words;
}

std::string groupedDigits(std::string digits) {
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string uncapitalized(std::string_view name) {
  std::string text(name);
  text[0] = static_cast<char>(text[0] - 'A' + 'a');
  return text;
}

std::string shortened(const std::string& text) {
  constexpr size_t keptAtEachEnd = 45;
  if (text.size() <= longestUncut) return text;
  std::string kept(wholeCharacters(text, 0, keptAtEachEnd));
  return kept.append(" … ").append(wholeCharacters(text, text.size() - keptAtEachEnd, keptAtEachEnd));
}

std::string listed(const std::vector<std::string>& words, size_t most) {
  const size_t shown = std::min(words.size(), most);
  std::string text;
  for (size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : i + 1 == words.size() ? " and " : ", ") + words[i];
  return shown < words.size() ? text + " and " + std::to_string(words.size() - shown) + " more" : text;
}

std::string listed(const Names& names, std::span<const TxnId> txns) { return listed(txnNames(names, txns)); }

result::Count countOf(const std::string& digits) {
  uint64_t number = UINT64_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number <= uint64_t{1} << 53 ? result::Count(number) : digits;
}

}  // namespace serialab::report
