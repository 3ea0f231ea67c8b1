#include "notation/grammar.hpp"
#include "notation/limits.hpp"

namespace serialab::notation {
namespace {

constexpr size_t longestLabel = 100;

bool takeSeparator(Cursor& cursor) {
  const char next = cursor.peek();
  if (isNamePart(next) || cursor.rest().starts_with("..")) return false;
  if (cursor.take("->") || cursor.take("-->") || cursor.take("=>")) return true;
  return std::string_view(";,.|{}<>[]()\"&-").find(next) != std::string_view::npos && cursor.take(next);
}

/// After `S =`: whether a schedule follows, and not the value of an assignment.
bool startsSchedule(Cursor cursor) {
  while (takeSeparator(cursor)) {
  }
  return cursor.atEnd() || cursor.takeTxn() || startsStep(cursor);
}

class Parser {
 public:
  Parser(const Source& source, Purpose purpose) : source_(source), editing_(purpose == Purpose::Editing) {}

  Syntax parse() && {
    syntax_.respelled = source_.typeset();
    const std::string_view text = source_.text();
    for (uint32_t at = 0; at < text.size();) {
      const auto end = static_cast<uint32_t>(text.find('\n', at));
      line({source_, syntax_, {at, end}, editing_});
      at = end + 1;
    }
    return std::move(syntax_);
  }

 private:
  Section& section() { return syntax_.sections[section_]; }

  void line(Cursor cursor) {
    if (startsKeywordLine(cursor)) return readKeywordLine(cursor);
    const size_t first = section().entries.size();
    takeLabel(cursor);
    while (!cursor.atEnd()) element(cursor);
    if (first < section().entries.size()) section().entries[first].startsLine = true;
  }

  void takeLabel(Cursor& cursor) {
    const std::string_view rest = cursor.rest().substr(0, longestLabel);
    const size_t end = rest.find_first_of(":=([");
    Cursor ahead = cursor.probe();
    if (end == std::string_view::npos || !isLetter(rest[0]) || ahead.takeTxn() || startsStep(ahead)) return;
    ahead.skip(end);
    if (ahead.take(":=") || ahead.take('=') ? !startsSchedule(ahead) : !ahead.take(':')) return;
    const uint32_t begin = cursor.here();
    cursor.skip(end, TokenKind::Keyword);
    syntax_.sections.push_back({std::string(cursor.textFrom(begin)), cursor.spanFrom(begin)});
    section_ = syntax_.sections.size() - 1;
    current_.reset();
    cursor.take(':');
    cursor.take('=');
  }

  void element(Cursor& cursor) {
    if (takeVersionOrder(cursor, section().versionOrder) || takeSeparator(cursor)) return;
    const std::optional<Mention> mention = cursor.takeTxn();
    if (!mention) return readStatement(cursor, current_, section().entries);
    if (cursor.take(':') || (cursor.take('.'), startsUnnumberedStep(cursor))) {
      current_ = mention->txn;
    } else {
      section().entries.push_back({.txn = mention->txn, .statement = {.span = mention->span}, .bare = true});
    }
  }

  const Source& source_;
  bool editing_;
  Syntax syntax_;
  size_t section_ = 0;
  std::optional<uint64_t> current_;
};

}  // namespace

Syntax parse(const Source& source, Purpose purpose) { return Parser(source, purpose).parse(); }

}  // namespace serialab::notation
