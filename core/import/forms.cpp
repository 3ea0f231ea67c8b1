#include "import/forms.hpp"

#include "import/unlinked_log.hpp"

namespace serialab::import {
namespace {

char closerOf(char opener) { return opener == '[' ? ']' : opener == '(' ? ')' : '}'; }

/// ##Inf is a number, and #'f is Clojure's name for f.
bool isHashValue(std::string_view text) { return text.starts_with("##") || text.starts_with("#'"); }

}  // namespace

Forms::Forms(const Text& file, Format format, uint32_t position)
    : file_(file), isJson_(import::isJson(format)), base_(position) {
  const auto classify = [&](std::string_view characters, CharClass as) {
    for (unsigned char c : characters) classes_[c] = as;
  };
  classify(isJson_ ? " \t\r\n,:" : " \t\r\n,", CharClass::Blank);
  classify(";", CharClass::Comment);
  classify("\"", CharClass::Quote);
  classify("[({", CharClass::Opener);
  classify("])}", CharClass::Closer);
}

void Forms::load(size_t length) {
  if (base_ + piece_.size() == file_.size()) return;
  base_ += std::exchange(at_, 0);
  text_ = piece_ = file_.piece(base_, length, buffer_);
}

void Forms::requireRealEnd() const {
  if (!isInLine_ && base_ + text_.size() < file_.size()) throw PieceEnds{};
}

bool Forms::nextLine(std::string_view& line) {
  if (std::exchange(isInLine_, true)) at_ = std::min(text_.size() + 1, piece_.size());
  const auto lineEnd = [&] {
    return std::find_if(piece_.begin() + at_, piece_.end(), [](char c) { return c == '\n' || c == '\r'; });
  };
  auto end = lineEnd();
  for (; end == piece_.end() && base_ + piece_.size() < file_.size(); end = lineEnd())
    load(2 * (piece_.size() - at_) + file_.pieceSize());
  text_ = {piece_.begin(), end};
  line = text_.substr(at_);
  return position() < file_.size();
}

void Forms::cutShort() const {
  requireRealEnd();
  refuse(base_ + text_.find_last_not_of(" \t\r\n"),
         std::string(isInLine_ ? "The line" : "The file") +
             " ends before a bracket or string is closed. It may have been cut short.");
}

char Forms::skipBlanksAndComments() {
  for (bool inComment = false; at_ < text_.size(); ++at_) {
    const char c = text_[at_];
    inComment = classOf(c) == CharClass::Comment || (inComment && c != '\n' && c != '\r');
    if (!inComment && classOf(c) != CharClass::Blank) return c;
  }
  requireRealEnd();
  return '\0';
}

char Forms::peekPastComments() {
  while (skipBlanksAndComments() == '#' && text_.substr(at_).starts_with("#_")) {
    at_ += 2;
    skip();
  }
  // What a # means depends on the character after it.
  if (at_ + 1 == text_.size()) requireRealEnd();
  return at_ < text_.size() ? text_[at_] : '\0';
}

bool Forms::enterMap() {
  if (startsTag() && !isHashValue(text_.substr(at_))) skipWord();
  if (peek() != '{') return false;
  ++at_;
  return true;
}

void Forms::skipWord() {
  // A character is written \x, whatever x is.
  if (text_[at_] == '\\') at_ = std::min(at_ + 2, text_.size());
  size_t at = at_;
  while (at < text_.size() && classOf(text_[at]) == CharClass::Word) ++at;
  at_ = at;
  if (at == text_.size()) requireRealEnd();
}

void Forms::skipString() {
  for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
    if (text_[at_] == '\\') ++at_;
  }
  if (at_++ >= text_.size()) cutShort();
}

std::string_view Forms::otherToken() {
  const char first = peek();
  const size_t begin = at_;
  if (at_ == text_.size()) cutShort();
  if (classOf(first) == CharClass::Quote) skipString();
  if (classOf(first) == CharClass::Word && first != '#') skipWord();
  return text_.substr(begin, at_ - begin);
}

/// JSON has one kind of number, so 5.0 is 5. In EDN they differ.
Atom Forms::atomOf(std::string_view token, Atoms& atoms) const {
  if (isJson_ && token.size() > 2 && token.ends_with(".0")) {
    const Atom whole = atoms.of(token.substr(0, token.size() - 2));
    if (Atoms::isNumber(whole) || token[0] == '-') return whole;
  }
  return isNil(token) ? nil : atoms.of(token);
}

bool Forms::otherAtom(Atom& atom, Atoms& atoms, bool isKey) {
  std::string_view word = token();
  if (word.empty() && (startsTag() || (isKey && startsCollection()))) word = form();
  if (!word.empty()) atom = atomOf(word, atoms);
  return !word.empty();
}

std::string_view Forms::form() {
  peek();
  const size_t begin = at_;
  skip();
  return text_.substr(begin, at_ - begin);
}

void Forms::skip() {
  std::string closers;
  for (size_t formsLeft = 1; formsLeft > 0;) {
    const char first = skipBlanksAndComments();
    if (at_ == text_.size()) cutShort();
    const std::string_view rest = text_.substr(at_);
    const bool isDiscard = rest.starts_with("#_");
    // A tag belongs to the form after it, as the # of a set does.
    const bool isPrefix = first == '#' && !isHashValue(rest);
    if (classOf(first) == CharClass::Opener) {
      closers.push_back(closerOf(text_[at_++]));
    } else if (classOf(first) == CharClass::Closer) {
      if (!closers.ends_with(first)) {
        refuse(position(),
               closers.empty() ? "A value is missing here." : std::string("Expected “") + closers.back() + "” here.");
      }
      closers.pop_back();
      ++at_;
    } else if (isDiscard) {
      at_ += 2;
    } else {
      first == '"' ? skipString() : skipWord();
    }
    if (closers.empty() && isDiscard) ++formsLeft;
    if (closers.empty() && !isPrefix) --formsLeft;
  }
}

}  // namespace serialab::import
