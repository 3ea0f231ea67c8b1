#include <algorithm>

#include "notation/grammar.hpp"

namespace serialab::notation {
namespace {

using enum StatementKind;

struct Verb {
  /// In lower case. A space also matches `_`, `-` and nothing.
  std::string_view spelling;
  /// Empty for a mark that means nothing here, such as `begin`.
  std::optional<StatementKind> kind;
  bool plain = false;
  LockKind lock{};
};

constexpr Verb lockVerb(std::string_view spelling, LockKind lock, bool plain = false) {
  return {spelling, Lock, plain, lock};
}

/// The first that matches counts, so a verb of two words comes before its first word.
constexpr Verb verbs[] = {
    lockVerb("r lock", LockKind::Shared),
    lockVerb("w lock", LockKind::Exclusive),
    {"r", Read, true},
    {"w", Write, true},
    {"c", Commit, true},
    {"a", Abort, true},
    lockVerb("rl", LockKind::Shared, true),
    lockVerb("wl", LockKind::Exclusive, true),
    lockVerb("ru", LockKind::UnlockShared, true),
    lockVerb("wu", LockKind::UnlockExclusive, true),
    lockVerb("u", LockKind::Unlock, true),
    lockVerb("read lock", LockKind::Shared),
    lockVerb("write lock", LockKind::Exclusive),
    lockVerb("read unlock", LockKind::UnlockShared),
    lockVerb("write unlock", LockKind::UnlockExclusive),
    {"read item", Read},
    {"read", Read, true},
    {"reads", Read},
    {"rd", Read},
    {"write item", Write},
    {"write", Write, true},
    {"writes", Write},
    {"wr", Write},
    {"update", Update, true},
    {"insert", Insert},
    {"delete", Delete},
    {"commit transaction", Commit},
    {"commit work", Commit},
    {"commit", Commit, true},
    {"commits", Commit},
    {"com", Commit},
    {"abort transaction", Abort},
    {"abort", Abort, true},
    {"aborts", Abort},
    {"roll back transaction", Abort},
    {"roll back", Abort},
    {"rolls back", Abort},
    lockVerb("lock s", LockKind::Shared),
    lockVerb("lock x", LockKind::Exclusive),
    lockVerb("lock item", LockKind::Exclusive),
    lockVerb("lock", LockKind::Exclusive),
    lockVerb("s lock", LockKind::Shared),
    lockVerb("x lock", LockKind::Exclusive),
    lockVerb("sl", LockKind::Shared),
    lockVerb("xl", LockKind::Exclusive),
    lockVerb("ls", LockKind::Shared),
    lockVerb("lx", LockKind::Exclusive),
    lockVerb("s", LockKind::Shared),
    lockVerb("x", LockKind::Exclusive),
    lockVerb("l", LockKind::Exclusive),
    lockVerb("upgrade", LockKind::Exclusive),
    lockVerb("unlock item", LockKind::Unlock),
    lockVerb("unlock", LockKind::Unlock),
    lockVerb("ul", LockKind::Unlock),
    {"b"},
    {"begin transaction"},
    {"begin"},
    {"begins"},
    {"bot"},
    {"start transaction"},
    {"start"},
    {"starts"},
    {"e"},
    {"end transaction"},
    {"end"},
    {"eot"},
};

constexpr std::string_view shortVerbs = " r w c a ";

constexpr std::string_view suggestions[] = {"read",  "write",    "commit",   "abort",   "rollback",  "update",
                                            "show",  "unlock",   "begin",    "title",   "init",      "invariant",
                                            "order", "protocol", "schedule", "session", "convention"};

/// How many bytes of `text` spell the verb, or 0.
size_t match(std::string_view text, std::string_view spelling) {
  size_t at = 0;
  for (char wanted : spelling) {
    if (at == text.size()) return 0;
    if (wanted == ' ') {
      at += text[at] == ' ' || text[at] == '_' || text[at] == '-' ? 1 : 0;
    } else if (lowerCase(text[at++]) != wanted) {
      return 0;
    }
  }
  return at < text.size() && isLetter(text[at]) ? 0 : at;
}

TokenKind tokenOf(const Verb& verb) {
  if (!verb.kind) return TokenKind::Keyword;
  switch (*verb.kind) {
    case Read:
      return TokenKind::Read;
    case Commit:
      return TokenKind::Commit;
    case Abort:
      return TokenKind::Abort;
    case Lock:
      return TokenKind::Lock;
    default:
      return TokenKind::Write;
  }
}

const Verb* takeVerb(Cursor& cursor) {
  const std::string_view rest = cursor.rest();
  const char first = lowerCase(cursor.peek());
  for (const Verb& verb : verbs) {
    const size_t bytes = verb.spelling[0] == first ? match(rest, verb.spelling) : 0;
    if (bytes == 0) continue;
    cursor.skip(bytes, tokenOf(verb));
    return &verb;
  }
  return nullptr;
}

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
      fail("Expected to be told which transaction " + quoted(cursor_.textFrom(begin)) +
           " belongs to. Put “T1:” before it" + (statement_.takesPosition() ? ", or number it as in r1(x)." : "."));
    }
    entry_.txn = txn_ ? *txn_ : *current_;
    entries_.push_back(std::move(entry_));
    if (local_) copyToLocal();
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw InputError{message, statement_.span}; }

  void guard() {
    statement_.guard = readExpression(cursor_);
    if (!cursor_.takeKeyword("then") && !cursor_.take(':')) {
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
    const Verb* verb = std::ranges::find(verbs, lowered(letter), &Verb::spelling);
    cursor_.skip(1, tokenOf(*verb));
    return verb;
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
    statement_.item = cursor_.expectName("the name of an item");
    if (statement_.kind == Lock) return;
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

  void membership() {
    statement_.item = cursor_.expectName("the name of an item");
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

WrittenVersion readVersion(Cursor& cursor) {
  const uint32_t begin = cursor.here();
  const std::string_view word = cursor.word();
  Cursor ahead = cursor.probe();
  ahead.skip(word.size());
  const std::optional<Suffixed> suffixed = splitSuffix(word);
  const bool marked = !word.empty() && ahead.take('@') && isDigit(ahead.peek());
  if (!marked && !suffixed) cursor.expected("a version, such as x@1");
  cursor.respelledIf(!marked);
  const ItemId name = cursor.takeName(marked ? word.size() : suffixed->base.size());
  cursor.take(marked ? '@' : '_');
  return {name, cursor.takeNumber(TokenKind::Txn).value_or(0), cursor.spanFrom(begin)};
}

}  // namespace

std::optional<Suffixed> splitSuffix(std::string_view name) {
  constexpr size_t mostDigits = 15;
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  if (digits == 0 || digits == name.size() || name.size() - digits > mostDigits) return {};
  uint64_t number = 0;
  for (char digit : name.substr(digits)) number = number * 10 + (digit - '0');
  return Suffixed{name.substr(0, name[digits - 1] == '_' ? digits - 1 : digits), number};
}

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

bool takeVersionOrder(Cursor& cursor, std::vector<VersionChain>& chains) {
  if (cursor.peek() != '[') return false;
  Cursor ahead = cursor.probe();
  ahead.skip(1);
  ahead.skip(ahead.word().size());
  if (ahead.peek() != '@' && ahead.peek() != '<') return false;
  cursor.skip(1);
  do {
    const uint32_t begin = cursor.here();
    VersionChain chain{{readVersion(cursor)}};
    while (cursor.take("<<") || cursor.take('<')) chain.versions.push_back(readVersion(cursor));
    if (chain.versions.size() == 1) cursor.expected("“<<” and a later version");
    chain.span = cursor.spanFrom(begin);
    chains.push_back(std::move(chain));
  } while (cursor.take(',') || cursor.take(';'));
  cursor.expect(']', "to close the version order");
  return true;
}

}  // namespace serialab::notation
