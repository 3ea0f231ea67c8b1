#include "notation/cursor.hpp"

#include <algorithm>

#include "model/characters.hpp"
#include "model/diagnostic.hpp"
#include "notation/limits.hpp"

namespace serialab::notation {

bool equalIgnoringCase(std::string_view text, std::string_view lower) {
  return std::ranges::equal(text, lower, {}, lowerCase);
}

bool isOneOf(std::string_view word, std::string_view words) {
  for (size_t at = 1; at + word.size() < words.size(); ++at) {
    const bool delimited = words[at - 1] == ' ' && words[at + word.size()] == ' ';
    if (delimited && equalIgnoringCase(word, words.substr(at, word.size()))) return true;
  }
  return false;
}

std::string inQuotes(std::string_view text) { return "“" + std::string(text) + "”"; }

void Cursor::skip(size_t bytes, TokenKind kind) {
  const uint32_t begin = at_;
  at_ += bytes;
  if (keepsTokens_) mark(kind, source_->locate({begin, at_}));
}

void Cursor::mark(TokenKind kind, Span span) const {
  if (keepsTokens_) syntax_->tokens.push_back({kind, span});
}

std::string_view Cursor::word() {
  if (!isLetter(peek())) return {};
  // Past the limit it is no name anyway, and looking ahead must stay cheap.
  const uint32_t last = std::min<uint32_t>(end_, at_ + limits::nameBytes + 1);
  uint32_t end = at_;
  while (end < last && isNamePart(text_[end])) ++end;
  return {text_ + at_, text_ + end};
}

std::string_view Cursor::name() {
  const std::string_view text = rest().substr(0, limits::nameBytes + 1);
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : ' '; };
  if (!isLetter(at(0)) && !isDigit(at(0))) return {};
  size_t end = 0;
  while (isNamePart(at(end)) || at(end) == '\'' || (at(end) == '.' && isLetter(at(end + 1)))) ++end;
  size_t close = end + 1;
  while (at(end) == '[' && isNamePart(at(close))) ++close;
  return text.substr(0, at(end) == '[' && at(close) == ']' ? close + 1 : end);
}

std::string_view Cursor::dashedWord() {
  const std::string_view text = rest();
  return {text.begin(), std::ranges::find_if_not(text, [](char c) { return isNamePart(c) || c == '-'; })};
}

bool Cursor::take(std::string_view symbols) {
  if (!rest().starts_with(symbols)) return false;
  skip(symbols.size());
  return true;
}

bool Cursor::takeKeyword(std::string_view keyword) {
  if (lowerCase(peek()) != keyword[0] || !equalIgnoringCase(word(), keyword)) return false;
  skip(keyword.size(), TokenKind::Keyword);
  return true;
}

bool Cursor::takePhrase(std::string_view phrase) {
  if (takeKeyword(phrase)) return true;
  Cursor ahead = probe();
  for (std::string_view rest = phrase; !rest.empty();) {
    const std::string_view word = upTo(rest, " _");
    if (!ahead.takeKeyword(word)) return false;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  skip(ahead.at_ - at_, TokenKind::Keyword);
  return true;
}

std::optional<uint64_t> Cursor::takeNumber(TokenKind kind) {
  if (!isDigit(peek())) return {};
  uint64_t number = 0;
  uint32_t end = at_;
  for (; end < end_ && isDigit(text_[end]); ++end)
    number = std::min<uint64_t>(number * 10 + (text_[end] - '0'), largestValue + 1);
  if (number > largestValue)
    throw InputError{"This number is too large: the limit is 2^53.", source_->locate({at_, end})};
  skip(end - at_, kind);
  return number;
}

std::optional<Mention> Cursor::takeTxn() {
  if (lowerCase(peek()) != 't') return {};
  const uint32_t begin = at_;
  const std::string_view prefix = stemOf(word());
  if (!isOneOf(prefix, " t tx txn trx tr trans transaction ")) return {};
  Cursor ahead = after(prefix.size());
  if (prefix.size() > 1 && lowerCase(ahead.peek()) == 't') ahead.skip(1);
  ahead.take('_');
  const uint32_t digits = ahead.here();
  const std::optional<uint64_t> number = ahead.takeNumber();
  if (!number) return {};
  respelledIf(keepsTokens_ && digits != begin + 1);
  skip(ahead.at_ - begin, TokenKind::Txn);
  return Mention{*number, spanFrom(begin)};
}

void Cursor::expect(char symbol, std::string_view what) {
  if (!take(symbol)) expected(inQuotes({&symbol, 1}) + " " + std::string(what));
}

int64_t Cursor::expectInteger() {
  const uint32_t begin = here();
  const bool negative = take('-');
  if (!negative) take('+');
  const std::optional<uint64_t> number = takeNumber();
  if (!number) expected("a whole number");
  if (text_[at_] == '.' && isDigit(text_[at_ + 1]))
    throw InputError{"Values are whole numbers. Use a smaller unit, such as cents.", spanFrom(begin)};
  refuseCommaInNumber("Write 1000 for 1,000. Values are whole numbers.");
  return negative ? -static_cast<int64_t>(*number) : static_cast<int64_t>(*number);
}

void Cursor::refuseCommaInNumber(std::string_view advice) {
  Cursor ahead = probe();
  if (!ahead.glued() || !ahead.take(',') || !ahead.glued() || !ahead.takeNumber()) return;
  if ((isLetter(ahead.peek()) && ahead.glued()) || contains("=:@", ahead.peek())) return;
  throw InputError{"A number cannot have a comma. " + std::string(advice), ahead.spanFrom(at_)};
}

Mention Cursor::expectTxn() {
  const std::optional<Mention> mention = takeTxn();
  if (!mention) expected("a transaction, such as T1");
  return *mention;
}

ItemId Cursor::expectName(std::string_view what) {
  const size_t bytes = name().size();
  if (bytes == 0) expected(what);
  return takeName(bytes);
}

ItemId Cursor::takeName(size_t bytes) {
  const uint32_t begin = here();
  if (bytes > limits::nameBytes) {
    throw InputError{"This name is longer than the limit of " + std::to_string(limits::nameBytes) + " bytes.",
                     source_->locate({begin, begin + 1})};
  }
  skip(bytes, TokenKind::Item);
  return syntax_->symbols.intern(textFrom(begin), spanFrom(begin), syntax_->notices);
}

std::string_view Cursor::textFrom(uint32_t begin) const {
  uint32_t end = at_;
  while (end > begin && isBlank(text_[end - 1])) --end;
  return {text_ + begin, text_ + end};
}

Span Cursor::spanFrom(uint32_t begin) const { return source_->locate(spanOf(begin, begin + textFrom(begin).size())); }

void Cursor::expected(std::string_view what, std::span<const std::string_view> known) {
  std::string message = "Expected " + std::string(what) + ", but ";
  if (atEnd()) {
    throw InputError{message + (text_[end_] == '\n' ? "the line ends." : "the cell ends."),
                     source_->locate({at_, at_})};
  }
  constexpr uint32_t longestShown = 40;
  uint32_t end = at_ + 1;
  const bool isCommand = text_[at_] == '\\';
  const bool isWord = isNamePart(text_[at_]) || isCommand;
  // Of `on-demnd` or `early-ish`, the first part alone would look right.
  const bool dashed =
      std::ranges::any_of(known, [&](std::string_view each) { return equalIgnoringCase(word(), upTo(each, "-")); });
  const auto continues = [&](uint32_t at) {
    return isNamePart(text_[at]) || (dashed && text_[at] == '-' && isLetter(text_[at + 1]));
  };
  while (isWord && end < end_ && continues(end) && (end - at_ < longestShown || !startsCharacter(text_[end]))) ++end;
  Span span = source_->locate({at_, end});
  std::string_view shown = source_->originalOf(span);
  if (isCommand) shown = upTo(shown, "{");
  span.end = span.begin + shown.size();
  message += "found " + (text_[at_] < ' ' && !isWord ? "a control character" : inQuotes(shown)) + ".";
  const std::string found = lowered({text_ + at_, text_ + end});
  if (const auto nearest = closestWord(upTo(found, "0123456789"), known))
    message += " Did you mean " + inQuotes(*nearest) + "?";
  throw InputError{message, span};
}

}  // namespace serialab::notation
