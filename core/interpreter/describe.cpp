// The interpreter's part of a state key: whatever the definition can still come to depend on.
#include "interpreter/interpreter.hpp"

namespace serialab::interpreter {

void Interpreter::describeField(StateKey& key, FieldId field, int64_t owner) const {
  if (!definition().fields[field].isList()) return key.addValue(state_.store.cell(field, owner));
  const Members& members = state_.store.list(field, owner);
  key.add(members.size());
  for (int64_t member : members) key.addValue(member);
}

void Interpreter::describeTxn(const Simulation& sim, StateKey& key, TxnId txn, Need least) const {
  using enum Builtin;
  const Needs& needs = shared().prepared.needs;
  const bool isLive = !sim.isOver(txn);
  const auto counts = [&](Needs::Of need) { return (isLive ? need.whileLive : need.afterwards) >= least; };
  if (counts(needs[Timestamp])) key.add(sim[txn].timestamp);
  if (counts(needs[Snapshot])) key.add(sim[txn].snapshot);
  if (counts(needs[CommitTime])) key.add(sim[txn].ct);
  if (counts(needs[Attempt])) key.add(sim[txn].attempts);
  // A step that is half admitted has chosen versions that the scheduler has yet to see.
  if (isLive ||
      std::ranges::any_of(std::array{Reads, ReadSet, Touched}, [&](Builtin each) { return counts(needs[each]); })) {
    for (AccessId access : sim.plan()[txn].accesses) key.add(state_.chosen[access]);
  }
  for (UseId use : sim.plan()[txn].uses) key.add(sim.wrote(use));
  const bool waits = !frames_.empty() && frames_[txn].at != none;
  if (!frames_.empty()) key.add(frames_[txn].at);
  if (waits) key.add(frames_[txn].event);
  for (FieldId id : definition().fields.ids()) {
    const Field& field = definition().fields[id];
    if (field.owner != Kind::Txn || !counts(needs.fields[id])) continue;
    if (!field.isVariable || waits) describeField(key, id, indexOf(txn));
  }
}

bool Interpreter::describe(const Simulation& sim, StateKey& key) const {
  const Needs& needs = shared().prepared.needs;
  const Need least = key.covers.order ? Need::ForOrder : Need::Always;
  shared().work += state_.store.size();
  describeVersions(sim, key);
  if (dependencies_) dependencies_->describe(key);
  uint32_t lastTimestamp = 0;
  for (TxnId txn : sim.plan().txns.ids()) {
    describeTxn(sim, key, txn, least);
    lastTimestamp = std::max(lastTimestamp, sim[txn].timestamp);
  }
  if (needs[Builtin::Timestamp].whileLive >= least) key.add(lastTimestamp);
  if (needs[Builtin::ActiveTxns].whileLive >= least) key.addList(state_.active[Line::Active]);
  if (needs[Builtin::CommittedTxns].whileLive >= least) key.addList(sim.commits());
  for (FieldId id : definition().fields.ids()) {
    const Field& field = definition().fields[id];
    if (field.isVariable || needs.fields[id].whileLive < least) continue;
    const int64_t first = field.owner == Kind::Txn ? shared().init() : 0;
    for (int64_t owner = first; owner < shared().countOf(field.owner); ++owner) describeField(key, id, owner);
  }
  key.addList(polled_);
  awaited_.describe(key);
  if (!key.covers.order) return true;
  for (const auto [before, after] : livePairs(sim)) key.add(before, after);
  key.add(noTxn);
  return true;
}

bool Interpreter::mayWaitFor(const Plan& plan, sim::OpId op, TxnId) const {
  return shared().prepared.waits || (dependencies_ && plan[op].accesses.size() == 0);
}

}  // namespace serialab::interpreter
