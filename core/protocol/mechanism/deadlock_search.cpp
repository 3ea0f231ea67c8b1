#include "protocol/mechanism/deadlock_search.hpp"

#include <algorithm>

namespace serialab::protocol {

std::vector<TxnId> DeadlockSearch::cycle() {
  for (uint64_t allowance = 16;; allowance *= 4) {
    for (const bool forward : {true, false}) {
      Budget budget(allowance);
      visits_.assign(1, {requester_, none});
      expanded_.clear();
      const Found found = forward ? forwards(budget) : backwards(budget);
      sim_.spend(allowance - budget.left());
      if (found == Found::Nothing) return {};
      if (found == Found::OutOfBudget) continue;
      std::vector<TxnId> cycle = pathBack();
      if (forward) std::ranges::reverse(cycle);
      cycle.insert(cycle.begin(), requester_);
      return withGoBetweens(cycle);
    }
  }
}

DeadlockSearch::Found DeadlockSearch::forwards(Budget& budget) {
  for (at_ = 0; at_ < visits_.size(); ++at_) {
    const TxnId waiter = visits_[at_].txn;
    // The requester's own item stays open: if it is upgrading, another waiter there waits for it.
    if (at_ > 0 && !expanded_.insert(wantedBy(waiter)).second) continue;
    for (UseId lock : table_.holders_[wantedBy(waiter)]) {
      if (!budget.spend(1)) return Found::OutOfBudget;
      const TxnId holder = sim_.plan()[lock].txn;
      if (holder == waiter) continue;
      if (holder == requester_) return Found::Cycle;
      if (table_.queues_.contains(holder)) visits_.push_back({holder, at_});
    }
  }
  return Found::Nothing;
}

DeadlockSearch::Found DeadlockSearch::backwards(Budget& budget) {
  for (at_ = 0; at_ < visits_.size(); ++at_) {
    for (UseId lock : sim_.plan()[visits_[at_].txn].uses) {
      if (!budget.spend(1)) return Found::OutOfBudget;
      if (table_.held(lock) == Mode::None) continue;
      const ItemId item = sim_.plan()[lock].item;
      if (at_ > 0 && item == wantedBy(requester_)) return Found::Cycle;
      if (!expanded_.insert(item).second) continue;
      for (Mode mode : {Mode::Exclusive, Mode::Shared}) {
        for (TxnId waiter : table_.queues_[queueOf(item, mode)]) {
          if (!budget.spend(1)) return Found::OutOfBudget;
          if (waiter != requester_) visits_.push_back({waiter, at_});
        }
      }
    }
  }
  return Found::Nothing;
}

std::vector<TxnId> DeadlockSearch::pathBack() const {
  std::vector<TxnId> path;
  for (uint32_t at = at_; at != 0; at = visits_[at].parent) path.push_back(visits_[at].txn);
  return path;
}

std::vector<TxnId> DeadlockSearch::withGoBetweens(const std::vector<TxnId>& cycle) const {
  std::vector<TxnId> full;
  for (size_t at = 0; at < cycle.size(); ++at) {
    full.push_back(cycle[at]);
    const LockTable::Request& request = table_.requests_[cycle[at]];
    const ItemId item = wantedBy(cycle[at]);
    if (table_.conflictingLock(item, request.mode, request.use) != noUse) continue;
    const TxnId writer = table_.queues_.front(queueOf(item, Mode::Exclusive));
    if (writer != cycle[(at + 1) % cycle.size()]) full.push_back(writer);
  }
  return full;
}

}  // namespace serialab::protocol
