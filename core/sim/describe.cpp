// The scheduler's part of a state key.
#include <algorithm>

#include "sim/lock_outlook.hpp"
#include "sim/simulation.hpp"

namespace serialab::sim {
namespace {

/// With more pending steps than this, a key has their whole order, which is quicker to write than that of each pair.
constexpr size_t mostStepsPaired = 40;

}  // namespace

bool Simulation::isOver(TxnId txn) const { return txns_[txn].ended() && !(retry_ && line_.contains(txn)); }

/// The timestamp with which the transaction may yet act; 0 if there is none, or if it will be larger than all so far.
uint32_t Simulation::liveTimestamp(TxnId txn) const {
  return isOver(txn) ? 0 : txns_[txn].status == Status::NotBegun ? plan()[txn].timestamp : txns_[txn].timestamp;
}

void Simulation::describeAges(StateKey& key) const {
  for (TxnId txn : txns_.ids()) key.add(rankOf(liveTimestamp(txn)));
}

uint32_t Simulation::rankOf(uint32_t timestamp) const {
  uint32_t rank = 0;
  for (TxnId txn : txns_.ids()) {
    const uint32_t own = liveTimestamp(txn);
    if (own != 0) rank += (own < timestamp) + (own <= timestamp);
  }
  return rank;
}

Simulation::WaitProfile Simulation::waitProfile(OpId op) const {
  const Op& step = plan()[op];
  std::optional<LockOutlook> outlook;
  using Kept = Protocol::KeptLocks;
  if (traits_.keptLocks != Kept::Untold && (plan().hasLockSteps || plan().hasHierarchy) && !plan().hasUnlocksOrStandIns)
    outlook.emplace(plan(), op);
  const auto mayWaitFor = [&](TxnId other) {
    return outlook ? outlook->mayWaitFor(other) : protocol_->mayWaitFor(plan(), op, other);
  };
  const auto keepsLock = [&](AccessId id) {
    if (!outlook) return protocol_->keepsLock(plan(), id, op);
    return (traits_.keptLocks == Kept::All || plan()[id].exclusive) && outlook->isGrantedWhenWoken(id);
  };
  WaitProfile profile;
  for (TxnId other : txns_.ids()) {
    if (other != step.txn && mayWaitFor(other)) profile.blockers |= 1U << indexOf(other);
  }
  if (const TxnId previous = plan()[step.txn].previous; previous != noTxn && op == plan()[step.txn].ops.first) {
    // Its turn may come when that one ends, and then it has no lock yet.
    if (!traits_.passive) profile.blockers |= 1U << indexOf(previous);
    return profile;
  }
  for (OpId earlier : IdSpan<OpId>{plan()[step.txn].ops.first, after(op)}) {
    if (earlier != op && !plan().statement(earlier).guard.empty()) continue;
    for (AccessId id : plan()[earlier].accesses) {
      const auto [txn, item, use, isWrite, exclusive] = plan()[id];
      if (id > step.accesses.first || indexOf(item) >= 64 || !keepsLock(id)) continue;
      profile.locks |= uint64_t{1} << indexOf(item);
      if (exclusive) profile.exclusiveLocks |= uint64_t{1} << indexOf(item);
    }
  }
  return profile;
}

bool Simulation::describe(StateKey& key, const IdVector<OpId, WaitProfile>& profiles) const {
  for (TxnId txn : txns_.ids()) {
    const TxnState& state = txns_[txn];
    key.add(state.arrived, state.status);
    if (state.active()) key.add(state.next, state.progress, state.resumed, state.attempts > 1);
    if (state.active() && plan().hasLockSteps) key.add(state.nextControl);
    if (plan().hasValidations) key.add(state.arrivedControl, state.active() ? state.nextControl : noControl);
    if (key.covers.order && state.status != Status::Aborted) key.add(state.timestamp, state.ct);
  }
  if (retry_) key.addList(line_[Only::List]);
  describeTurns(key, profiles);
  // Only then can a validation step be held up, so that its turn matters.
  if (plan().hasValidations && (retry_ || !plan().program.sessions.empty())) {
    std::vector<TxnId> order = arrivalOrder();
    std::erase_if(order, [&](TxnId txn) { return isOver(txn); });
    key.addList(order);
  }
  if (plan().hasValues) describeValues(key);
  if (plan().hasMarks && key.covers.starts) describeStarts(key);
  return protocol_->describe(*this, key);
}

/// Turns go by the position of a step that waited, itself or for a control step or its session, so only the order of
/// those matters. And two steps never compete for a turn if their transactions would have conflicting locks by then.
/// The order among those that may compete follows from how many rivals each has before it.
void Simulation::describeTurns(StateKey& key, const IdVector<OpId, WaitProfile>& profiles) const {
  const bool restarts = retry_ || traits_.retriesAtOnce;
  uint32_t live = 0;
  for (TxnId txn : txns_.ids()) live |= isOver(txn) ? 0 : 1U << indexOf(txn);
  std::vector<OpId> pending;
  for (TxnId txn : txns_.ids()) {
    if (isOver(txn)) continue;
    const TxnState& state = txns_[txn];
    const OpId first = plan()[txn].ops.first;
    for (OpId op : IdSpan<OpId>{restarts ? first : state.next, state.arrived}) {
      const bool waits = op == state.next && state.status == Status::Waiting;
      if (waits || (profiles[op].blockers & live) != 0) pending.push_back(op);
    }
  }
  if (pending.size() > mostStepsPaired) {
    key.add(true);
    return key.addList(sortedBy(pending, [&](OpId op) { return position(op); }));
  }
  key.add(false);
  for (OpId op : pending) {
    const auto isEarlierRival = [&](OpId other) {
      const WaitProfile& a = profiles[op];
      const WaitProfile& b = profiles[other];
      const uint64_t conflicts = (a.locks & b.exclusiveLocks) | (a.exclusiveLocks & b.locks);
      return conflicts == 0 && position(other) < position(op);
    };
    key.add(op, std::ranges::count_if(pending, isEarlierRival));
  }
  key.add(noOp);
}

/// A transaction's own copies follow from the values that it has read. Once it has committed, only its writes count.
void Simulation::describeValues(StateKey& key) const {
  IdVector<AccessId, uint32_t> entries(plan().accesses.size(), none);
  for (uint32_t at = 0; at < log_.size(); ++at) {
    const TxnState& state = txns_[plan()[log_[at].op].txn];
    if (log_[at].access != noAccess && at >= state.firstEntry && state.status != Status::Aborted) {
      entries[log_[at].access] = at;
    }
  }
  for (AccessId id : entries.ids()) {
    const PlannedAccess& access = plan()[id];
    key.add(entries[id] == none ? 0 : log_[entries[id]].findsNoRow ? 2 : 1);
    if (entries[id] != none && access.isWrite == txns_[access.txn].ended()) key.addValue(values_[entries[id]]);
  }
}

/// The start marks in order, each with the transactions that had a step in the history by then, and those that had
/// ended.
void Simulation::describeStarts(StateKey& key) const {
  uint32_t stepped = 0;
  uint32_t ended = 0;
  for (uint32_t at = 0; const Start& start : starts()) {
    for (; at < start.entriesBefore; ++at) {
      const TxnId txn = plan()[log_[at].op].txn;
      if (log_[at].buffered || at < txns_[txn].firstEntry) continue;
      stepped |= 1U << indexOf(txn);
      if (log_[at].access == noAccess) ended |= 1U << indexOf(txn);
    }
    key.add(start.txn, stepped, ended);
  }
  key.add(noTxn);
}

}  // namespace serialab::sim
