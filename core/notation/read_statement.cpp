#include "notation/grammar.hpp"
#include "notation/limits.hpp"
#include "notation/verbs.hpp"

namespace serialab::notation {
namespace {

using enum StatementKind;

constexpr std::string_view shortVerbs = " r w c a ";

constexpr std::string_view suggestions[] = {"read",  "write",    "commit",   "abort",   "rollback",  "update",
                                            "show",  "unlock",   "begin",    "title",   "init",      "invariant",
                                            "order", "protocol", "schedule", "session", "convention"};

bool startsNumber(Cursor& cursor) { return isDigit(cursor.peek()) || cursor.peek() == '_'; }
bool startsBracket(Cursor& cursor) { return cursor.peek() == '(' || cursor.peek() == '['; }
bool takeAssignmentSign(Cursor& cursor) { return cursor.take('=') || cursor.take(":=") || cursor.take("<-"); }

class StatementReader {
 public:
  StatementReader(Cursor& cursor, std::optional<uint64_t> current, std::vector<Entry>& entries)
      : cursor_(cursor), current_(current), entries_(entries), statement_(entry_.statement) {}

  void read() {
    const uint32_t begin = cursor_.here();
    if (!startsAssignment(cursor_) && cursor_.takeKeyword("if")) guard();
    if (startsAssignment(cursor_)) {
      assignment();
    } else if (!step() && !show()) {
      cursor_.expected("a step such as r1(x), w1(x), c1 or a1", suggestions);
    }
    statement_.span = cursor_.spanFrom(begin);
    if (!statement_.guard.empty() && (ignored_ || statement_.kind == Commit || statement_.kind == Lock)) {
      fail("An “if” can guard a read, a write, an assignment, a “show” or an abort, but not this.");
    }
    if (ignored_) return;
    if (!txn_ && !current_) {
      fail("Expected to be told which transaction " + inQuotes(cursor_.textFrom(begin)) +
           " belongs to. Put “T1:” before it" +
           (statement_.takesPosition() ? ", or number it as in r1(x)." : ", or “init” if it is an initial value."));
    }
    entry_.txn = txn_ ? *txn_ : *current_;
    entries_.push_back(std::move(entry_));
    if (local_) copyToLocal();
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw InputError{message, statement_.span}; }

  void guard() {
    statement_.guard = readExpression(cursor_);
    if (!cursor_.takeKeyword("then") && !cursor_.take(':') && !startsAccess(cursor_)) {
      constexpr std::string_view then[] = {"then"};
      cursor_.expected("“then” after the condition", then);
    }
  }

  void assignment() {
    const uint32_t begin = cursor_.here();
    const Term target{Operator::Name, 0, cursor_.expectName("a name"), cursor_.spanFrom(begin)};
    const char sign = cursor_.peek();
    const bool compound = sign == '+' || sign == '-' || sign == '*';
    if (compound) cursor_.skip(1);
    takeAssignmentSign(cursor_);
    cursor_.respelledIf(sign != ':');
    Cursor ahead = cursor_.probe();
    const Verb* verb = takeVerb(ahead);
    if (!compound && verb && verb->kind == Read && (ahead.takeNumber(), startsBracket(ahead))) {
      local_ = target;
      step();
      return;
    }
    statement_ = {.kind = Assign, .item = target.name, .guard = statement_.guard, .value = readExpression(cursor_)};
    if (!compound) return;
    statement_.value.insert(statement_.value.begin(), target);
    const Operator op = sign == '+' ? Operator::Add : sign == '-' ? Operator::Subtract : Operator::Multiply;
    statement_.value.push_back({.op = op, .span = target.span});
  }

  bool show() {
    const std::string_view word = cursor_.word();
    if (!isOneOf(word, " show display print ")) return false;
    cursor_.respelledIf(!equalIgnoringCase(word, "show"));
    cursor_.skip(word.size(), TokenKind::Keyword);
    statement_.kind = Show;
    statement_.value = readExpression(cursor_);
    return true;
  }

  bool step() {
    const uint32_t begin = cursor_.here();
    verb_ = isDigit(cursor_.peek()) ? numberThenVerb() : takeVerb(cursor_);
    if (!verb_) return false;
    const std::string_view written = cursor_.textFrom(begin);
    ignored_ = !verb_->kind;
    statement_.kind = verb_->kind.value_or(Commit);
    statement_.lock = verb_->lock;
    if (!txn_ && startsNumber(cursor_)) number();
    const bool isWord = written.size() > 2;
    cursor_.respelledIf(!verb_->plain || (isWord ? txn_ && statement_.kind != Update : written != verb_->spelling));
    statement_.kind == Commit || statement_.kind == Abort ? endArgument() : target();
    return true;
  }

  /// The `2r` of `2rV`.
  const Verb* numberThenVerb() {
    Cursor ahead = cursor_.probe();
    ahead.takeNumber();
    const std::string_view letter = ahead.word().substr(0, 1);
    if (!ahead.glued() || !isOneOf(letter, shortVerbs)) return nullptr;
    txn_ = cursor_.takeNumber(TokenKind::Txn);
    cursor_.respelledIf(true);
    if (const Verb* verb = takeVerb(cursor_)) return verb;
    return takeVerb(cursor_, 1);
  }

  void number() {
    cursor_.respelledIf(!cursor_.glued() || cursor_.peek() == '_');
    cursor_.take('_');
    txn_ = cursor_.takeNumber(TokenKind::Txn);
    if (!txn_) txn_ = cursor_.expectTxn().txn;
  }

  /// `commit(T1)`, `commit()` or `commit T1`.
  void endArgument() {
    if (txn_ && !cursor_.rest().starts_with("()")) return;
    if (cursor_.take('(')) {
      cursor_.respelledIf(true);
      if (cursor_.take(')')) return;
      txn_ = isDigit(cursor_.peek()) ? *cursor_.takeNumber(TokenKind::Txn) : cursor_.expectTxn().txn;
      cursor_.expect(')', "after the transaction");
    } else if (Cursor ahead = cursor_.probe(); !current_ && ahead.takeTxn() && ahead.peek() != ':') {
      cursor_.respelledIf(true);
      txn_ = cursor_.expectTxn().txn;
    }
  }

  void target() {
    const char open = cursor_.peek();
    cursor_.respelledIf(open != '(' || !cursor_.glued());
    if (open == '(' || open == '[') {
      cursor_.skip(1);
      if (!txn_) txnArgument();
      arguments(open);
      cursor_.expect(open == '(' ? ')' : ']', "to close the step");
    } else if (statement_.kind == Insert || statement_.kind == Delete) {
      membership();
    } else {
      bareItem();
    }
    if (statement_.value.empty() && !statement_.statedValue && statement_.kind != Lock && cursor_.take('=')) {
      cursor_.respelledIf(true);
      value();
    }
    if (statement_.kind == Read && cursor_.takeKeyword("for")) {
      if (!cursor_.takeKeyword("update")) cursor_.expected("“update” after “for”");
      statement_.forUpdate = true;
    }
  }

  /// The `T1,` of `read(T1, x)`.
  void txnArgument() {
    Cursor ahead = cursor_.probe();
    const bool named = ahead.takeTxn().has_value();
    if (!(named || ahead.takeNumber()) || !ahead.take(',') || !isLetter(ahead.peek())) return;
    txn_ = named ? cursor_.expectTxn().txn : *cursor_.takeNumber(TokenKind::Txn);
    cursor_.take(',');
    cursor_.respelledIf(true);
  }

  void arguments(char open) {
    if (statement_.kind == Write) {
      const std::string_view first = cursor_.word();
      Cursor ahead = cursor_.probe();
      ahead.skip(first.size());
      if (isLetter(ahead.peek()) && cursor_.takeKeyword("insert")) statement_.kind = Insert;
      if (isLetter(ahead.peek()) && statement_.kind == Write && cursor_.takeKeyword("delete")) statement_.kind = Delete;
    }
    if (statement_.kind == Insert || statement_.kind == Delete) return membership();
    statement_.item = item();
    if (takeTxnAfterItem() || statement_.kind == Lock) return;
    if (statement_.kind == Write && cursor_.takeKeyword("in")) {
      cursor_.respelledIf(true);
      statement_.kind = Insert;
      statement_.membership = cursor_.expectName("the name of a predicate");
      return;
    }
    if (cursor_.take('@')) {
      entry_.version = cursor_.takeNumber(TokenKind::Txn);
      if (!entry_.version) cursor_.expected("the number of the transaction that wrote the version");
    }
    cursor_.respelledIf(cursor_.peek() == ',' || cursor_.peek() == ':');
    if (takeAssignmentSign(cursor_)) {
      value();
    } else if (cursor_.take(',')) {
      secondArgument(open);
    }
  }

  /// In a step's brackets an item may also be `7`, `x'`, `row.balance` or `row[2]`.
  ItemId item() {
    const std::string_view rest = cursor_.rest().substr(0, limits::nameBytes + 1);
    const auto at = [&](size_t i) { return i < rest.size() ? rest[i] : ' '; };
    if (!isLetter(at(0)) && !isDigit(at(0))) cursor_.expected("the name of an item");
    size_t end = 0;
    while (isNamePart(at(end)) || at(end) == '\'' || (at(end) == '.' && isLetter(at(end + 1)))) ++end;
    size_t close = end + 1;
    while (isNamePart(at(close))) ++close;
    return cursor_.takeName(at(end) == '[' && at(close) == ']' ? close + 1 : end);
  }

  /// The `, T1` of `read(x, T1)`.
  bool takeTxnAfterItem() {
    Cursor ahead = cursor_.probe();
    if (txn_ || !ahead.take(',') || ahead.peek() != 'T') return false;
    const std::optional<Mention> mention = ahead.takeTxn();
    if (!mention) return false;
    cursor_.take(',');
    txn_ = cursor_.expectTxn().txn;
    cursor_.respelledIf(true);
    return true;
  }

  void membership() {
    statement_.item = item();
    if (statement_.kind == Insert && takeAssignmentSign(cursor_)) value();
    const std::string_view word = cursor_.word();
    if (!isOneOf(word, " in into to from "))
      cursor_.expected(statement_.kind == Insert ? "“in” and a predicate" : "“from” and a predicate");
    cursor_.respelledIf(!equalIgnoringCase(word, statement_.kind == Insert ? "in" : "from"));
    cursor_.skip(word.size(), TokenKind::Keyword);
    statement_.membership = cursor_.expectName("the name of a predicate");
  }

  void value() {
    if (statement_.kind == Read) {
      statement_.statedValue = cursor_.expectInteger();
    } else {
      statement_.value = readExpression(cursor_);
    }
  }

  /// A value, or the variable of `READ(A, t)`. Some books write `R1[x, y]` for two items, which must not pass for that.
  void secondArgument(char open) {
    if (!isLetter(cursor_.peek())) return value();
    if (open == '[' || (statement_.kind == Read && verb_->spelling.size() == 1)) {
      cursor_.expected("a value after the comma, since each item needs a step of its own");
    }
    const uint32_t begin = cursor_.here();
    if (statement_.kind == Read) {
      local_ = Term{Operator::Name, 0, cursor_.expectName("a name"), cursor_.spanFrom(begin)};
      cursor_.syntax().locals.push_back(*local_);
    } else {
      value();
      if (statement_.value.size() == 1) cursor_.syntax().locals.push_back(statement_.value[0]);
    }
  }

  void copyToLocal() {
    const Statement& read = entries_.back().statement;
    const Term item{Operator::Name, 0, read.item, read.span};
    Entry copy{entries_.back().txn,
               {.kind = Assign, .item = local_->name, .guard = read.guard, .value = {item}, .span = read.span}};
    entries_.push_back(std::move(copy));
    cursor_.respelledIf(true);
  }

  /// The item of `r1x` or `read x`. In `r1xw2x` it ends where the next step starts.
  void bareItem() {
    if (!cursor_.take(',')) cursor_.take('|');
    const std::string_view word = cursor_.word();
    if (word.empty() || (startsStep(cursor_) && word.size() > 1 && isOneOf(word.substr(0, 1), shortVerbs))) {
      cursor_.expected("an item in brackets, as in r1(x)");
    }
    size_t bytes = cursor_.glued() ? 1 : word.size();
    const auto startsNext = [&] {
      return bytes + 1 < word.size() && isDigit(word[bytes + 1]) && isOneOf(word.substr(bytes, 1), shortVerbs);
    };
    while (bytes < word.size() && !startsNext()) ++bytes;
    statement_.item = cursor_.takeName(bytes);
  }

  Cursor& cursor_;
  std::optional<uint64_t> current_;
  std::vector<Entry>& entries_;
  Entry entry_{};
  Statement& statement_;
  const Verb* verb_ = nullptr;
  std::optional<uint64_t> txn_;
  std::optional<Term> local_;  ///< The variable that a read fills.
  bool ignored_ = false;
};

}  // namespace

bool startsStep(Cursor cursor) {
  cursor = cursor.probe();
  return takeVerb(cursor) && (startsNumber(cursor) || startsBracket(cursor));
}

bool startsAssignment(Cursor cursor) {
  Cursor ahead = cursor.probe();
  const size_t bytes = ahead.word().size();
  ahead.skip(bytes);
  if (bytes == 0 || ahead.peek() == '(') return false;
  return takeAssignmentSign(ahead) || ahead.take("+=") || ahead.take("-=") || ahead.take("*=");
}

bool startsAccess(Cursor cursor) {
  cursor = cursor.probe();
  if (!takeVerb(cursor)) return false;
  cursor.take('_');
  cursor.takeNumber();
  return startsBracket(cursor);
}

bool startsUnnumberedStep(Cursor cursor) {
  cursor = cursor.probe();
  return takeVerb(cursor) && !startsNumber(cursor);
}

void readStatement(Cursor& cursor, std::optional<uint64_t> current, std::vector<Entry>& entries) {
  StatementReader(cursor, current, entries).read();
}

}  // namespace serialab::notation
