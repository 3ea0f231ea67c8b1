// Plume text: one step a line, as r(key,value,session,transaction) or w(…).
#include <algorithm>

#include "import/unlinked_log.hpp"
#include "model/groups.hpp"

namespace serialab::import {
namespace {

class PlumeReader {
 public:
  PlumeReader(const Text& file, UnlinkedLog& unlinked)
      : file_(file), base_(file.start()), unlinked_(unlinked), history_(unlinked.log.history) {}

  void run() {
    constexpr size_t usualLineBytes = 14;
    unlinked_.initialValue = Atom{0};
    history_.steps.reserve(std::min(file_.size() / usualLineBytes, mostSteps));
    unlinked_.log.values.reserve(history_.steps.capacity());
    for (skipToStep(); position() < file_.size(); skipToStep()) {
      readStep();
      skipToStep();
      readPlainLines();
    }
    if (history_.steps.empty()) refuseAsEmpty();
    abortedReads_.report(unlinked_.log, "This read is by an aborted transaction, -1, so it is not checked.");
    lateInitialValues_.report(unlinked_.log,
                              "This line is taken as the initial state, though T0 has begun. If T0 writes this 0, give "
                              "T0 another number.");
    if (sessionChanges_ == history_.sessions.size()) interleaveSessions(history_);
    if (isScattered_) gatherSteps();
  }

 private:
  uint32_t position() const { return base_ + at_; }

  char peek() {
    if (at_ == text_.size()) {
      base_ += std::exchange(at_, 0);
      text_ = file_.piece(base_, file_.pieceSize(), buffer_);
    }
    return text_.empty() ? '\0' : text_[at_];
  }

  [[noreturn]] void refuseAsEmpty() const {
    if (firstStep_ == none) throw InputError{"There is no transaction in this history."};
    refuse(firstStep_, stepCount_ == 0 ? "This history has only the initial state, so there is nothing to check."
                                       : "No transaction in this history commits, so there is nothing to check. The "
                                         "number -1 marks a step as aborted.");
  }

  void skipToStep() {
    while (peek() == '\n' || peek() == '\r' || peek() == ' ' || peek() == '\t') ++at_;
  }

  void skipBlanks() {
    while (peek() == ' ' || peek() == '\t') ++at_;
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (position() == file_.size())
      refuse(position() - 1, "The file ends in the middle of a step. It may have been cut short.");
    refuse(position(), "Expected " + std::string(what) +
                           " here. A step is r(key,value,session,transaction) or w(…), with whole numbers.");
  }

  void pass(char mark) {
    if (peek() != mark) skipBlanks();
    if (peek() != mark) expected(std::string("“") + mark + "”");
    ++at_;
  }

  /// A number and the mark after it.
  Atom number(char then) {
    skipBlanks();
    std::string token;
    if (peek() == '-') token += text_[at_++];
    if (peek() < '0' || peek() > '9') expected("a number");
    while (peek() >= '0' && peek() <= '9') token += text_[at_++];
    const Atom atom = unlinked_.log.atoms.of(token);
    pass(then);
    return atom;
  }

  /// Most of the time goes here: steps with no blanks and no sign but in -1, too far from the end to run into it.
  void readPlainLines() {
    constexpr size_t longestLine = 4 * (Atoms::mostPlainDigits + 1) + 4;
    while (text_.size() - at_ > longestLine) {
      const char* const line = text_.data() + at_;
      if ((line[0] != 'r' && line[0] != 'w') || line[1] != '(') return;
      const char* next = line + 2;
      Atom fields[4];
#pragma GCC unroll 4
      for (Atom& field : fields) {
        const char* const begin = next;
        uint64_t value = 0;
        for (unsigned digit = 0; (digit = *next - '0') < 10; ++next) {
          if (next == begin + Atoms::mostPlainDigits) return;
          value = 10 * value + digit;
        }
        field = Atom{value};
        if (next == begin) {
          if (next[0] != '-' || next[1] != '1') return;
          next += 2;
          field = abortedTxn_;
        }
        if (*next++ != (&field == &fields[3] ? ')' : ',')) return;
      }
      take(line[0] == 'w', fields, position());
      if (*next == '\r') ++next;
      at_ = next - text_.data() + (*next == '\n' ? 1 : 0);
    }
  }

  void readStep() {
    const uint32_t start = position();
    firstStep_ = std::min(firstStep_, start);
    const bool isWrite = peek() == 'w' || peek() == 'W';
    if (!isWrite && peek() != 'r' && peek() != 'R') expected("r or w");
    ++at_;
    pass('(');
    take(isWrite, {number(','), number(','), number(','), number(')')}, start);
  }

  [[gnu::always_inline]] void take(bool isWrite, const Atom (&fields)[4], uint32_t position) {
    const auto [key, value, session, txn] = fields;
    if (isWrite && value == Atom{0} && session == Atom{0} && txn == Atom{0}) {
      if (hasT0Begun_) lateInitialValues_.add(position);
      return;
    }
    if (++stepCount_ > mostSteps) refuseMoreSteps(position);
    if (txn != txnAtom_ || session != sessionAtom_) enter(session, txn, position);
    if (txn_ != noTxn) {
      unlinked_.add({isWrite ? StepKind::Write : StepKind::Read, txn_, unlinked_.itemOf(key), noStep, position}, value);
    } else if (isWrite) {
      unlinked_.abortedWrites.push_back({unlinked_.itemOf(key), value, position, {}, session});
    } else {
      abortedReads_.add(position);
    }
  }

  [[gnu::noinline]] void enter(Atom sessionAtom, Atom txnAtom, uint32_t position) {
    sessionAtom_ = sessionAtom;
    txnAtom_ = txnAtom;
    txn_ = noTxn;
    if (txnAtom == abortedTxn_) return;
    if (!Atoms::isNumber(txnAtom))
      refuse(position, "A transaction's number is -1, for an aborted write, or has at most 18 digits and no sign.");
    hasT0Begun_ |= txnAtom == Atom{0} && sessionAtom == Atom{0};
    const uint32_t session = sessions_.of(sessionAtom);
    history_.sessions.resize(sessions_.size());
    if (session == unlinked_.log.sessionNames.size()) unlinked_.log.sessionNames.push_back(sessionAtom);
    if (std::exchange(lastSession_, session) != session) ++sessionChanges_;
    txn_ = TxnId{txns_.of(txnAtom)};
    if (indexOf(txn_) == history_.txnCount()) {
      history_.names.txnNumbers.push_back(static_cast<uint64_t>(txnAtom));
      history_.sessions[session].push_back(txn_);
      sessionOf_.push_back(session);
    } else if (sessionOf_[txn_] != session) {
      refuse(position,
             history_.names(txn_) + " has steps in two sessions. Each transaction needs a number of its own.");
    } else {
      isScattered_ = true;
    }
  }

  void gatherSteps() {
    const IdVector<StepId, Step> steps = std::exchange(history_.steps, {});
    const IdVector<StepId, Atom> values = std::exchange(unlinked_.log.values, {});
    const Groups<TxnId, StepId> byTxn(history_.txnCount(), steps.size(),
                                      [&](uint32_t i) { return steps[StepId{i}].txn; });
    for (TxnId txn : history_.txns()) {
      for (StepId id : byTxn[txn]) unlinked_.add(steps[id], values[id]);
    }
  }

  const Text& file_;
  std::string buffer_;
  std::string_view text_;  ///< The piece at hand.
  uint32_t base_;          ///< Its position in the file.
  size_t at_ = 0;
  uint32_t firstStep_ = none;
  UnlinkedLog& unlinked_;
  History& history_;
  Atom abortedTxn_ = unlinked_.log.atoms.of("-1");
  Numbering txns_;
  Numbering sessions_;
  IdVector<TxnId, uint32_t> sessionOf_;
  Atom txnAtom_ = nil;
  Atom sessionAtom_ = nil;
  TxnId txn_ = noTxn;
  uint32_t lastSession_ = none;
  size_t sessionChanges_ = 0;
  size_t stepCount_ = 0;
  bool isScattered_ = false;
  bool hasT0Begun_ = false;  ///< In session 0.
  RepeatedNotice abortedReads_;
  RepeatedNotice lateInitialValues_;
};

}  // namespace

void readPlume(const Text& text, UnlinkedLog& unlinked) { PlumeReader(text, unlinked).run(); }

}  // namespace serialab::import
