// Pairs each invocation with its completion. In the history, a transaction's steps stand where it is invoked and its
// commit where it completes, so that the order of the steps is real time.
#include <algorithm>

#include "import/jepsen_ops.hpp"
#include "import/registers.hpp"

namespace serialab::import {
namespace {

using Kind = MicroOp::Kind;
using Type = JepsenOp::Type;

constexpr size_t sampledTxns = 4096;

struct PendingStep {
  StepKind kind;
  ItemId item;
  uint32_t position;
  Atom value;
};

struct Transaction {
  /// Of its completion if it has one, and counted from 1.
  uint32_t ordinal = 0;
  uint32_t process;  ///< `none` if it names none.
  uint32_t invokedAt;
  uint32_t completedAt = none;
  /// Its stretch of the accesses.
  uint32_t begin = 0;
  uint32_t end = 0;
  TxnId id = noTxn;
  Type outcome = Type::Info;
  bool hasIndex = false;
  uint64_t index = 0;
};

/// A transaction's beginning or commit.
struct Mark {
  uint32_t txn : 31;
  uint32_t commits : 1;
};

/// What a process has invoked and not yet completed.
struct Running {
  uint32_t txn = none;
  std::vector<PendingStep> steps;
  std::vector<Atom> keysToRead;
  size_t stepsListed = 0;
  bool isOfRegister = false;
  std::optional<Atom> key;
  std::optional<MapEntry> misplaced;
};

/// Whether each write of `part` is also in `whole`, in the same order. An invocation may have nil for a value that the
/// client chooses later, and with `fills` so may `whole`, which then takes the value from `part`.
bool hasWritesOf(std::span<PendingStep> whole, std::span<const PendingStep> part, bool fills) {
  auto next = whole.begin();
  for (const PendingStep& write : part) {
    if (write.kind != StepKind::Write) continue;
    next = std::find_if(next, whole.end(), [&](const PendingStep& other) {
      return other.kind == StepKind::Write && other.item == write.item &&
             (other.value == write.value || write.value == nil || (fills && other.value == nil));
    });
    if (next == whole.end()) return false;
    if (next->value == nil) next->value = write.value;
    ++next;
  }
  return true;
}

bool readsKey(const MicroOp& step) { return step.kind == Kind::Read || step.kind == Kind::ReadList; }

/// Whether the steps read these keys, in this order.
bool hasReadsOf(std::span<const MicroOp> steps, std::span<const Atom> keys) {
  auto next = keys.begin();
  for (const MicroOp& step : steps) {
    if (next != keys.end() && step.key == *next && readsKey(step)) ++next;
  }
  return next == keys.end();
}

/// Times are decimal numbers, or dates of one form. Any others are not compared.
bool isEarlier(std::string_view time, std::string_view other) {
  const auto magnitude = [](std::string_view each) { return std::pair(std::min(each.find('.'), each.size()), each); };
  const auto isComparable = [](std::string_view each) {
    return !each.empty() && each[0] != '-' && each.find_first_of("eE") == std::string_view::npos;
  };
  return magnitude(time) < magnitude(other) && isComparable(time) && isComparable(other);
}

/// A time as the file has it. Nearly all are whole numbers, which are quicker to compare.
struct Timestamp {
  Atom number = nil;
  std::string spelling;

  std::string text() const { return number == nil ? spelling : std::to_string(static_cast<uint64_t>(number)); }
  bool isBefore(const Timestamp& other) const {
    return number != nil && other.number != nil ? number < other.number : isEarlier(text(), other.text());
  }
};

class JepsenReader {
 public:
  JepsenReader(UnlinkedLog& unlinked, uint32_t fileSize)
      : unlinked_(unlinked), history_(unlinked.log.history), fileSize_(fileSize) {}

  void take(const JepsenOp& op) {
    const uint32_t process = processes_.of(op.process);
    running_.resize(processes_.size());
    if (process == processNames_.size()) processNames_.push_back(op.process);
    Running& running = running_[process];
    if (op.type == Type::Invoke && running.txn != none) {
      refuse(op.position, op.process == nil
                              ? "Transactions that overlap must name their processes, to pair each invocation with "
                                "its completion."
                              : "This process invokes a transaction before its last one has completed.");
    }
    if (running.txn == none) running.txn = begin(op, process);
    Transaction& txn = txns_[running.txn];
    txn.hasIndex = op.index.has_value();
    txn.index = op.index.value_or(0);
    txn.ordinal = op.ordinal;
    compareTime(op);
    if (op.misplaced) running.misplaced = op.misplaced;
    if (op.type == Type::Invoke) {
      readSteps(op, running.steps);
      running.stepsListed = op.isOfRegister ? 0 : op.steps.size();
      running.isOfRegister = op.isOfRegister;
      running.key = op.key;
      for (const MicroOp& step : op.steps) {
        if (readsKey(step)) running.keysToRead.push_back(step.key);
      }
    } else {
      complete(op, running);
      running.steps.clear();
      running.keysToRead.clear();
      running = {.steps = std::move(running.steps), .keysToRead = std::move(running.keysToRead)};
    }
  }

  void finish(bool hasNemesis) {
    for (const Running& running : running_) {
      if (running.txn == none) continue;
      if (running.stepsListed == 0) refuseMisplaced(running);
      unfinished_.add(txns_[running.txn].invokedAt);
      keep(txns_[running.txn], running.steps, txns_[running.txn].invokedAt);
    }
    requireCommittedStep(hasNemesis);
    history_.recording->timed = uninvoked_.empty();
    settleWords();
    if (unlinked_.log.workload != Workload::Transactions) settleSwaps();
    nameTransactions();
    for (const Transaction& txn : txns_) {
      if (txn.outcome != Type::Fail) continue;
      ++unlinked_.log.aborted;
      const Atom process = txn.process == none ? nil : processNames_[txn.process];
      for (const PendingStep& step : accessesOf(txn)) {
        if (step.kind == StepKind::Write)
          unlinked_.abortedWrites.push_back({step.item, step.value, step.position, txn.index, process});
      }
    }
    // Linking adds at most an end for each transaction, unless many reads go wrong.
    history_.steps.reserve(accesses_.size() - unlinked_.abortedWrites.size() + txns_.size());
    unlinked_.log.values.reserve(history_.steps.capacity());
    for (const Mark mark : marks_) {
      const Transaction& txn = txns_[mark.txn];
      if (txn.outcome == Type::Fail) continue;
      if (mark.commits != 0) {
        unlinked_.add({StepKind::Commit, txn.id, noItem, noStep, txn.completedAt}, nil);
        continue;
      }
      for (const PendingStep& access : accessesOf(txn))
        unlinked_.add({access.kind, txn.id, access.item, noStep, access.position}, access.value);
    }
    formSessions();
    giveNotices();
  }

 private:
  std::span<PendingStep> accessesOf(const Transaction& txn) {
    return std::span(accesses_).subspan(txn.begin, txn.end - txn.begin);
  }

  uint32_t begin(const JepsenOp& op, uint32_t process) {
    if (op.process == nil) withoutProcess_.add(op.position);
    if (op.type != Type::Invoke) uninvoked_.add(op.position);
    if (txns_.size() == sampledTxns) reserveForRest(op.position);
    marks_.push_back({static_cast<uint32_t>(txns_.size()), 0});
    txns_.push_back({.process = op.process == nil ? none : process, .invokedAt = op.position});
    return txns_.size() - 1;
  }

  /// A vector that grows leaves its old places behind, and WebAssembly never gives memory back.
  void reserveForRest(uint32_t position) {
    const double growth = 1.1 * fileSize_ / position;
    const auto reserve = [&](auto& list) {
      list.reserve(static_cast<size_t>(std::min<double>(growth * static_cast<double>(list.size()), mostSteps)));
    };
    reserve(txns_);
    reserve(marks_);
    reserve(accesses_);
    reserve(unlinked_.listReads);
  }

  /// Only the order of an invocation and a commit means anything. Jepsen's own times are a little out of order, so
  /// they are not held against a file whose indexes ascend.
  void compareTime(const JepsenOp& op) {
    indexesAscend_ &= op.index > std::exchange(lastIndex_, op.index);
    if ((op.wholeTime == nil && op.time.empty()) || (op.type != Type::Invoke && op.type != Type::Ok)) return;
    time_.number = op.wholeTime;
    if (op.wholeTime == nil) time_.spelling = op.time;
    const bool invokes = op.type == Type::Invoke;
    if (time_.isBefore(invokes ? lastCommitTime_ : lastInvocationTime_)) outOfTime_.add(op.position);
    Timestamp& last = invokes ? lastInvocationTime_ : lastCommitTime_;
    if (!time_.isBefore(last)) std::swap(last, time_);
  }

  static void refuseMisplaced(const Running& running) {
    if (!running.misplaced) return;
    refuse(running.misplaced->position,
           "These steps are under the key " + quoted(running.misplaced->key) + ". Rename it to “value”.");
  }

  void complete(const JepsenOp& op, Running& running) {
    const bool commits = op.type == Type::Ok;
    if (op.steps.empty()) {
      if (commits || running.stepsListed == 0) refuseMisplaced(running);
      if (commits && (!op.hasValue || running.stepsListed > 0))
        refuse(op.position, "This transaction commits, but its value does not list its steps.");
    }
    Transaction& txn = txns_[running.txn];
    txn.outcome = op.type;
    txn.completedAt = op.position;
    if (commits) marks_.push_back({running.txn, 1});
    if (op.isOfRegister && running.isOfRegister && !commits) return giveUp(op, txn, running);
    if (op.key && running.key && op.key != running.key)
      refuse(op.position, "This operation completes on another key than it was invoked on.");
    if (running.isOfRegister && !op.isOfRegister) running.steps.clear();
    readSteps(op, completed_);
    const bool keepsWrites = hasWritesOf(completed_, running.steps, !commits);
    // A client that gives up may list only the steps that it got to, or none.
    if (!keepsWrites && !commits && hasWritesOf(running.steps, completed_, true))
      return keep(txn, running.steps, op.position);
    const bool lacksStep =
        commits && (op.steps.size() < running.stepsListed || !hasReadsOf(op.steps, running.keysToRead));
    if (!keepsWrites || lacksStep) changed_.add(op.position);
    keep(txn, completed_, op.position);
  }

  /// An operation on a register that ends in `:fail` or `:info`. Its value may be an error, such as :timed-out.
  void giveUp(const JepsenOp& op, Transaction& txn, const Running& running) {
    const std::vector<PendingStep>& invoked = running.steps;
    const bool isOpen = invoked.empty() || invoked.back().value == nil;
    const auto isWordy = [](const MicroOp& step) { return step.value != nil && !Atoms::isNumber(step.value); };
    const bool mayBeError = std::ranges::any_of(op.steps, isWordy);
    if (op.steps.empty() || (op.steps.back().value == nil && !invoked.empty()) || (mayBeError && !isOpen))
      return keep(txn, invoked, op.position);
    readSteps(op, completed_);
    const auto agree = [](const PendingStep& a, const PendingStep& b) {
      return a.kind == b.kind && a.item == b.item && (a.value == b.value || a.value == nil);
    };
    const bool changes =
        (!isOpen || running.key) && !invoked.empty() && !std::ranges::equal(invoked, completed_, agree);
    if (changes && mayBeError) return keep(txn, invoked, op.position);
    if (changes) changed_.add(op.position);
    keep(txn, completed_, op.position);
    if (mayBeError && invoked.size() == 1 && completed_.size() == 1) wordsWritten_.emplace_back(txn.begin, invoked[0]);
  }

  /// Such a word is the value if somebody reads it. Otherwise it is an error, and the write is as it was invoked.
  void settleWords() {
    if (wordsWritten_.empty()) return;
    ankerl::unordered_dense::set<Atom> seen;
    for (const PendingStep& step : accesses_) {
      if (step.kind == StepKind::Read) seen.insert(step.value);
    }
    for (const auto& [at, invoked] : wordsWritten_) {
      if (!seen.contains(accesses_[at].value)) accesses_[at] = invoked;
    }
  }

  void keep(Transaction& txn, std::span<const PendingStep> steps, uint32_t position) {
    if (accesses_.size() + steps.size() > mostSteps) refuseMoreSteps(position);
    txn.begin = accesses_.size();
    for (const PendingStep& step : steps) accesses_.push_back(step);
    txn.end = accesses_.size();
  }

  void requireCommittedStep(bool hasNemesis) const {
    if (txns_.empty()) {
      throw InputError{hasNemesis ? "There is no transaction in this history, only operations of the nemesis."
                                  : "There is no transaction in this history."};
    }
    const auto commits = [](const Transaction& txn) { return txn.outcome == Type::Ok; };
    if (std::ranges::any_of(txns_, [&](const Transaction& txn) { return commits(txn) && txn.end > txn.begin; })) return;
    if (const auto empty = std::ranges::find_if(txns_, commits); empty != txns_.end())
      refuse(empty->completedAt, "No transaction that commits has any steps, so there is nothing to check.");
    const size_t failed = std::ranges::count(txns_, Type::Fail, &Transaction::outcome);
    refuse(txns_[0].invokedAt, "No transaction in this history is known to commit, so there is nothing to check (" +
                                   std::to_string(failed) + " failed, " + std::to_string(txns_.size() - failed) +
                                   " of unknown outcome).");
  }

  /// Most compare-and-sets of unknown outcome need no search: nobody reads what they write, or they cannot happen.
  void settleSwaps() {
    std::vector<RegisterOp> ops;
    std::vector<Transaction*> txnOf;
    for (Transaction& txn : txns_) {
      if (txn.outcome == Type::Fail || txn.begin == txn.end) continue;
      RegisterOp& op = ops.emplace_back(RegisterOp{accesses_[txn.begin].item, txn.outcome == Type::Ok});
      for (const PendingStep& step : accessesOf(txn)) (step.kind == StepKind::Read ? op.read : op.written) = step.value;
      txnOf.push_back(&txn);
    }
    const std::vector<SwapFate> fates = fatesOfSwaps(ops, unlinked_.initialValue);
    for (size_t i = 0; i < ops.size(); ++i) {
      Transaction& txn = *txnOf[i];
      if (fates[i] == SwapFate::Needless) txn.end = txn.begin;
      if (fates[i] != SwapFate::Impossible) continue;
      txn.outcome = Type::Fail;
      impossibleSwaps_.add(txn.invokedAt);
    }
  }

  void giveNotices() const {
    Log& log = unlinked_.log;
    unfinished_.report(log, "The file may have been cut short: this invocation never ends, so its outcome is unknown.");
    withoutProcess_.report(log, "This transaction names no process, so it is in no session.");
    uninvoked_.report(log, "This transaction has no invocation, so the history does not show real time.");
    changed_.report(log, "This completion lacks or changes a step of its invocation. Its own steps are what count.");
    outlived_.report(log, "This transaction has an unknown outcome and its process goes on, so it is in no session.");
    impossibleSwaps_.report(log, "This compare-and-set is taken to have failed: its register never has its old value.");
    if (!history_.recording->timed || indexesAscend_) return;
    outOfTime_.report(log,
                      "Real time is taken from the order of the file, yet this operation's time is before that of one "
                      "above it.");
  }

  void readSteps(const JepsenOp& op, std::vector<PendingStep>& steps) {
    if (op.steps.size() > mostSteps) refuseMoreSteps(op.position);
    steps.clear();
    appends_.clear();
    for (const MicroOp& step : op.steps) {
      const bool isRead = readsKey(step);
      // That of a compare-and-set is its condition, which holds whenever it takes effect.
      if (isRead && op.type != Type::Ok && !op.isOfRegister) continue;
      PendingStep access{isRead ? StepKind::Read : StepKind::Write, itemOf(step), step.position, step.value};
      std::vector<Atom>& own = ownAppends_[access.item];
      if (step.kind == Kind::Append) {
        own.push_back(step.value);
        appends_.push_back(access);
        continue;
      }
      if (step.kind == Kind::ReadList || !own.empty()) {
        access.value = readList(access, std::span(op.elements).subspan(step.begin, step.end - step.begin));
      }
      steps.push_back(access);
    }
    for (const PendingStep& append : appends_) {
      ownAppends_[append.item].clear();
      steps.push_back(append);
    }
  }

  ItemId itemOf(const MicroOp& step) {
    const ItemId item = unlinked_.itemOf(step.key);
    if (indexOf(item) == isRegister_.size()) {
      isRegister_.push_back(0);
      ownAppends_.emplace_back();
      latestBranch_.push_back(none);
    }
    if (step.kind == Kind::Read && step.value == nil) return item;
    const bool isList = step.kind == Kind::Append || step.kind == Kind::ReadList;
    if ((isList ? isRegister_ : unlinked_.isList)[item] != 0)
      refuse(step.position, "The key " + history_.names(item) + " is used both as a list and as a register.");
    (isList ? unlinked_.isList : isRegister_)[item] = 1;
    return item;
  }

  Atom readList(const PendingStep& read, std::span<const Atom> seen) {
    const std::vector<Atom>& own = ownAppends_[read.item];
    if (seen.size() < own.size() || !std::ranges::equal(seen.last(own.size()), own)) {
      unlinked_.log.flaws.push_back({ReadFlaw::Kind::MissesAppend, read.position, own.back()});
      return nil;
    }
    const auto agrees = [&](const std::vector<Atom>& elements) {
      uint64_t difference = 0;
      for (size_t i = 0; i < std::min(seen.size(), elements.size()); ++i)
        difference |= static_cast<uint64_t>(seen[i]) ^ static_cast<uint64_t>(elements[i]);
      return difference == 0;
    };
    uint32_t& latest = latestBranch_[read.item];
    if (latest == none || !agrees(unlinked_.branches[latest].elements)) {
      latest = unlinked_.branches.size();
      unlinked_.branches.push_back({read.item});
    }
    Branch& branch = unlinked_.branches[latest];
    for (size_t i = branch.elements.size(); i < seen.size(); ++i) {
      branch.elements.push_back(seen[i]);
      branch.seenAt.push_back(read.position);
    }
    unlinked_.listReads.push_back({latest, static_cast<uint32_t>(seen.size()), static_cast<uint32_t>(own.size())});
    return Atom{unlinked_.listReads.size() - 1};
  }

  /// As Elle does, by the index of the completion. Ids follow the completions too.
  void nameTransactions() {
    ankerl::unordered_dense::set<uint64_t> indexes;
    const auto unnamed = std::ranges::find_if(txns_, [&](const Transaction& txn) {
      return !txn.hasIndex || (!indexesAscend_ && !indexes.insert(txn.index).second);
    });
    const bool hasIndexes = unnamed == txns_.end();
    if (!hasIndexes && std::ranges::any_of(txns_, &Transaction::hasIndex)) {
      const uint32_t at = unnamed->completedAt == none ? unnamed->invokedAt : unnamed->completedAt;
      unlinked_.log.notices.push_back(
          {"This operation has no index of its own, so every transaction is named by its place in the file.",
           {at, at + 1}});
    }
    history_.names.txnNumbers.reserve(txns_.size());
    for (const Mark mark : marks_) {
      Transaction& txn = txns_[mark.txn];
      if (!hasIndexes) txn.index = txn.ordinal;
      if (txn.outcome == Type::Info || mark.commits != 0) txn.id = history_.names.txnNumbers.add(txn.index);
      if (txn.outcome == Type::Info) unlinked_.uncertain.push_back(txn.id);
    }
  }

  /// A transaction that crashed may take effect at any later time. So if its process goes on, it is in no session.
  void formSessions() {
    history_.sessions.resize(processes_.size());
    std::vector<uint32_t> crashAt(processes_.size(), none);
    for (const Transaction& txn : txns_) {
      if (txn.outcome == Type::Fail || txn.process == none) continue;
      if (crashAt[txn.process] != none) {
        history_.sessions[txn.process].pop_back();
        outlived_.add(crashAt[txn.process]);
      }
      history_.sessions[txn.process].push_back(txn.id);
      crashAt[txn.process] = txn.outcome == Type::Info ? txn.completedAt : none;
    }
    for (uint32_t process = 0; process < processes_.size(); ++process) {
      if (!history_.sessions[process].empty()) unlinked_.log.sessionNames.push_back(processNames_[process]);
    }
    std::erase_if(history_.sessions, [](const std::vector<TxnId>& session) { return session.empty(); });
  }

  UnlinkedLog& unlinked_;
  History& history_;
  uint32_t fileSize_;
  Numbering processes_;
  std::vector<Atom> processNames_;
  std::vector<Running> running_;  ///< By process.
  std::vector<Transaction> txns_;
  std::vector<Mark> marks_;  ///< In the order of the file.
  std::vector<PendingStep> accesses_;
  /// Writes invoked with nil that may have an error for a value: each one's place in the accesses, and its invocation.
  std::vector<std::pair<uint32_t, PendingStep>> wordsWritten_;
  IdVector<ItemId, uint8_t> isRegister_;
  IdVector<ItemId, uint32_t> latestBranch_;
  /// Of the transaction at hand.
  std::vector<PendingStep> completed_;
  std::vector<PendingStep> appends_;
  IdVector<ItemId, std::vector<Atom>> ownAppends_;
  std::optional<uint64_t> lastIndex_;
  bool indexesAscend_ = true;
  Timestamp time_;
  Timestamp lastInvocationTime_;
  Timestamp lastCommitTime_;
  RepeatedNotice unfinished_;
  RepeatedNotice withoutProcess_;
  RepeatedNotice uninvoked_;
  RepeatedNotice changed_;
  RepeatedNotice outlived_;
  RepeatedNotice outOfTime_;
  RepeatedNotice impossibleSwaps_;
};

}  // namespace

void readJepsen(const Text& text, UnlinkedLog& unlinked) {
  JepsenReader reader(unlinked, text.size());
  const bool hasNemesis = readJepsenOps(text, unlinked.log, [&](const JepsenOp& op) { reader.take(op); });
  reader.finish(hasNemesis);
}

}  // namespace serialab::import
