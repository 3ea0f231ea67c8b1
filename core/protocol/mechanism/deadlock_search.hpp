#pragma once

#include "protocol/mechanism/lock_table.hpp"

namespace serialab::protocol {

/// Looks for a waits-for cycle through a transaction that has just queued for a lock.
///
/// A waiter waits, directly or through those ahead of it, for every other holder of its item, so the search never
/// walks a queue to follow one waiter. It tries forwards and backwards with a growing allowance, and so costs about
/// as much as the cheaper direction: joining a long queue is cheap, and so is waiting at the head of a long chain.
class DeadlockSearch {
 public:
  DeadlockSearch(Simulation& sim, const LockTable& table, TxnId requester)
      : sim_(sim), table_(table), requester_(requester) {}

  /// The requester first, each waiting for the next and the last for the first. Empty if there is no cycle.
  std::vector<TxnId> cycle();

 private:
  enum class Found : uint8_t { Cycle, Nothing, OutOfBudget };
  struct Visit {
    TxnId txn;
    uint32_t parent;
  };

  Found forwards(Budget& budget);
  Found backwards(Budget& budget);
  /// The transactions from the visit that closes the cycle back to the requester, without the requester.
  std::vector<TxnId> pathBack() const;
  /// Adds the X waiters through which an S waiter waits for an S holder.
  std::vector<TxnId> withGoBetweens(const std::vector<TxnId>& cycle) const;
  ItemId wantedBy(TxnId txn) const { return sim_.plan()[table_.requests_[txn].use].item; }

  Simulation& sim_;
  const LockTable& table_;
  TxnId requester_;
  std::vector<Visit> visits_;
  ankerl::unordered_dense::set<ItemId> expanded_;
  uint32_t at_ = 0;
};

}  // namespace serialab::protocol
