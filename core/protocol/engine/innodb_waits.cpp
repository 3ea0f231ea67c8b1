#include <algorithm>

#include "protocol/engine/innodb_locks.hpp"
#include "protocol/mechanism/tables.hpp"

namespace serialab::protocol {
namespace {

constexpr Rule waitsForRow{"it needs {1} on {2}, and is blocked by {3}"};
constexpr Rule waitsForEntry{"it needs {1} on the index entry for {2}, and is blocked by {3}"};
constexpr Rule waitsForGap{"it inserts into the index on {2}, and the gap is locked by {3}"};
constexpr Rule lightest{
    "InnoDB finds the waits-for cycle {cycle}, and with a weight of {1} in row changes and lock structs, {0} is the "
    "lightest on it",
    "deadlock"};
constexpr Rule jointlyLightest{
    "InnoDB finds the waits-for cycle {cycle}. Nobody on it weighs less than {1} in row changes and lock structs, and "
    "of "
    "those that weigh {1}, it comes to {0} last",
    "deadlock"};

}  // namespace

Decision InnoDbLocks::await(Simulation& sim, TxnId txn) {
  std::vector<TxnId> cycle = cycleThrough(sim, txn);
  const auto weightOf = [&](TxnId member) { return txns_[member].weight; };
  TxnId victim = noTxn;
  if (!cycle.empty()) {
    // InnoDB walks from the latest waiter's blocker round to that waiter, and takes the last of the lightest.
    const auto latest = std::ranges::max_element(cycle, {}, [&](TxnId member) { return txns_[member].waitingFor; });
    std::ranges::rotate(cycle, latest + 1);
    victim = *std::ranges::min_element(cycle.rbegin(), cycle.rend(), {}, weightOf);
  }
  if (victim != txn) {
    const LockId lock = txns_[txn].waitingFor;
    const Struct& wanted = structOf(lock);
    const bool inserts = wanted.type.reach == Reach::InsertIntention;
    const Rule& rule = inserts ? waitsForGap : wanted.page == noItem ? waitsForRow : waitsForEntry;
    sim.wait(txn, {rule, lockName(wanted.type.mode), inserts ? wanted.page : locks_[lock].record, txns_[txn].blocker});
  }
  if (victim == noTxn) return Decision::Stop;
  const Rule& rule = std::ranges::count(cycle, weightOf(victim), weightOf) > 1 ? jointlyLightest : lightest;
  return sim.abort(victim, Reason{rule, weightOf(victim)}.among(std::move(cycle)));
}

std::vector<TxnId> InnoDbLocks::cycleThrough(Simulation& sim, TxnId txn) const {
  if (pointers_.empty(txn)) return {};
  std::vector<TxnId> path{txn};
  // The pointers may also lead into a cycle of others, which is about to be broken.
  for (TxnId next = txns_[txn].blocker; next != txn; next = txns_[next].blocker) {
    sim.spend(1);
    if (next == noTxn || path.size() > waiterCount_) return {};
    path.push_back(next);
  }
  return path;
}

uint32_t InnoDbLocks::countDependents(Simulation& sim, TxnId txn) const {
  if (pointers_.empty(txn)) return 0;
  std::vector<TxnId> found{txn};
  for (size_t at = 0; at < found.size(); ++at) {
    for (TxnId waiter : pointers_[found[at]]) found.push_back(waiter);
  }
  sim.spend(found.size());
  return found.size() - 1;
}

void InnoDbLocks::describe(StateKey& key) const {
  // Each is a time and what happened then. The order of the times is all that matters.
  std::vector<std::array<uint32_t, 3>> grants;
  std::vector<std::array<uint32_t, 3>> waits;
  for (TxnId txn : txns_.ids()) {
    const Txn& state = txns_[txn];
    key.add(state.weight, state.tableIntention, state.blocker);
    if (isWaiting(txn))
      waits.push_back({indexOf(state.waitingFor), indexOf(txn), indexOf(locks_[state.waitingFor].record)});
    uint32_t age = 0;
    for (StructId id = state.newestStruct; id != noStruct; id = structs_[id].older, ++age) {
      const Struct& each = structs_[id];
      key.add(each.type.mode, each.type.reach, each.page, isWaiting(txn) && locks_[state.waitingFor].owner == id);
      for (LockId lock = each.lastLock; lock != noLock; lock = locks_[lock].previous) {
        if (queues_.contains(lock)) key.add(locks_[lock].record);
      }
      key.add(noItem);
      // The holder of an X lock on a record alone is never one of several blockers.
      if (each.type != LockType{Mode::Exclusive, Reach::Record}) grants.push_back({each.grantedAt, indexOf(txn), age});
    }
    key.add(none);
  }
  for (auto* events : {&grants, &waits}) {
    std::ranges::sort(*events);
    for (const auto [time, txn, what] : *events) key.add(txn, what);
  }
}

std::string InnoDbLocks::label(const Simulation& sim, LockId lock) const {
  constexpr const char* reaches[] = {" next-key", "", " gap", " insert intention"};
  const Struct& owner = structOf(lock);
  return sim.names()(owner.txn) + (owner.type.mode == Mode::Shared ? " S" : " X") + reaches[indexOf(owner.type.reach)];
}

std::vector<Table> InnoDbLocks::tables(const Simulation& sim) const {
  const Names& names = sim.names();
  const auto listOf = [&](QueueId queue) {
    CellList list;
    for (LockId lock : queues_[queue]) list.add(label(sim, lock));
    return list.text();
  };
  Table locks{"Locks", {"Record", "Granted", "Waiting"}};
  for (ItemId record : names.items.ids()) {
    if (queues_.empty(granted(record)) && queues_.empty(waiting(record))) continue;
    const std::string prefix = names.items[record].kind == ItemKind::Predicate ? "end of " : "";
    locks.add({prefix + names(record), listOf(granted(record)), listOf(waiting(record))});
  }
  Table txns = txnTable(sim, {"Waits for", "Weight"}, [&](TxnId txn) {
    const TxnId blocker = txns_[txn].blocker;
    return std::vector{blocker == noTxn ? "" : names(blocker), sim[txn].active() ? cell(txns_[txn].weight) : ""};
  });
  return {std::move(locks), std::move(txns)};
}

}  // namespace serialab::protocol
