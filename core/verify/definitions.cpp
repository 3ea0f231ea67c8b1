// The classes that are defined by pairs of steps. With commits missing, "holds" must survive the worst placement of
// each commit, and "violated" the best.
#include <algorithm>
#include <set>

#include "verify/subject.hpp"

namespace serialab::verify {
namespace {

using enum Property;

bool readsFromOther(const View& view, StepPair pair) {
  const Subject& subject = view.subject;
  return subject.conflict(pair.first, pair.second) && subject[pair.second].source == pair.first;
}

/// The steps of one item so far, as the transactions that took them, by their latest end.
class Earlier {
 public:
  explicit Earlier(const Ends& ends) : ends_(ends) {}

  void add(TxnId txn) {
    lastTwo_.emplace(ends_[txn], txn);
    if (lastTwo_.size() > 2) lastTwo_.erase(lastTwo_.begin());
  }
  bool othersEndBefore(TxnId txn, Time deadline) const {
    return std::ranges::all_of(lastTwo_,
                               [&](const auto& entry) { return entry.second == txn || entry.first < deadline; });
  }

 private:
  const Ends& ends_;
  std::set<std::pair<Time, TxnId>> lastTwo_;
};

/// Strict, rigorous and commit-ordered: those with an earlier conflicting step end before some deadline.
bool conflictsEndInTime(const View& view) {
  const Subject& subject = view.subject;
  for (ItemId item : subject.history.names.items.ids()) {
    Earlier readers(view.latest);
    Earlier writers(view.latest);
    for (StepId id : subject.stepsOn[item]) {
      if (!view.has(id)) continue;
      const Step& step = subject[id];
      const Time deadline = view.property == Cocsr ? view.soonest[step.txn] : Time{id};
      if (!writers.othersEndBefore(step.txn, deadline)) return false;
      if (step.isWrite() && view.property != Strict && !readers.othersEndBefore(step.txn, deadline)) return false;
      (step.isWrite() ? writers : readers).add(step.txn);
    }
  }
  return true;
}

bool sourcesEndInTime(const View& view) {
  const Subject& subject = view.subject;
  for (StepId id : subject.history.steps.ids()) {
    const TxnId reader = subject[id].txn;
    const TxnId writer = subject.txnOf(subject[id].source);
    if (writer == noTxn || writer == reader) continue;
    const bool inTime =
        view.property == Cascadeless
            ? view.latest[writer] < Time{id}
            : subject.aborts(reader) || (!subject.aborts(writer) && view.latest[writer] < view.soonest[reader]);
    if (!inTime) return false;
  }
  return true;
}

bool isSerial(const Subject& subject) {
  for (TxnId txn : subject.history.txns()) {
    if (!subject.exists(txn)) continue;
    if (indexOf(subject.last(txn)) - indexOf(subject.first(txn)) + 1 != subject.stepsBy[txn].size()) return false;
  }
  return true;
}

bool isChain(const View& view, const std::vector<StepPair>& pairs) {
  const Subject& subject = view.subject;
  const auto isConflict = [&](StepPair p) {
    return subject.conflict(p.first, p.second) && view.has(p.first) && view.has(p.second);
  };
  const auto isBroken = [&](StepPair a, StepPair b) { return subject.txnOf(a.second) != subject.txnOf(b.first); };
  return std::ranges::all_of(pairs, isConflict) && std::ranges::adjacent_find(pairs, isBroken) == pairs.end();
}

/// The first transaction of the chain cannot let go before `late`, yet has to by the chain's last step.
bool holdsLockTooLong(const View& view, const Obstacle& obstacle) {
  const Subject& subject = view.subject;
  const StepId late = obstacle.late;
  const StepId handed = obstacle.pairs.front().first;
  if (!subject.exists(late) || subject.txnOf(late) != subject.txnOf(handed) || late < obstacle.pairs.back().second)
    return false;
  if (subject[late].item == subject[handed].item) return true;
  const auto givesLock = [&](StepId id) {
    return id < late && subject[id].item == subject[late].item && (subject[id].isWrite() || subject[late].isRead());
  };
  return subject.conventions.locks == Conventions::Locks::OnDemand && !subject[late].isEnd() &&
         std::ranges::none_of(subject.stepsBy[subject.txnOf(late)], givesLock);
}

}  // namespace

bool checkDefinition(const View& view) {
  switch (view.property) {
    case Serial:
      return isSerial(view.subject);
    case Recoverable:
    case Cascadeless:
      return sourcesEndInTime(view);
    case Strict:
    case Rigorous:
    case Cocsr:
      return conflictsEndInTime(view);
    default:
      return false;
  }
}

bool checkObstacle(const View& view, const Obstacle& obstacle) {
  const Subject& subject = view.subject;
  if (obstacle.pairs.empty()) return false;
  const StepId start = obstacle.pairs.front().first;
  const StepId end = obstacle.pairs.back().second;
  if (!subject.exists(start) || !subject.exists(end)) return false;
  const TxnId first = subject[start].txn;
  const TxnId last = subject[end].txn;
  if (view.property == Serial) {
    return first == last && start < obstacle.late && obstacle.late < end && subject[obstacle.late].txn != first;
  }
  if (!isChain(view, obstacle.pairs)) return false;

  const bool stillActive = obstacle.pairs.size() == 1 && view.soonest[first] > Time{end};
  const bool commitsTooLate = first == last || view.soonest[first] > view.latest[last];
  const auto bindsCommit = [&](StepPair p) {
    return readsFromOther(view, p) && !subject.aborts(subject.txnOf(p.second));
  };
  switch (view.property) {
    case Timestamp:
      return timestampOf(subject, first) > timestampOf(subject, last);
    case TwoPhase:
      return holdsLockTooLong(view, obstacle);
    case Cocsr:
      return commitsTooLate;
    case Recoverable:
      return std::ranges::all_of(obstacle.pairs, bindsCommit) && (subject.aborts(first) || commitsTooLate);
    case Cascadeless:
      return stillActive && readsFromOther(view, obstacle.pairs.front());
    case Strict:
      return stillActive && subject[start].isWrite();
    case Rigorous:
      return stillActive;
    default:
      return false;
  }
}

}  // namespace serialab::verify
