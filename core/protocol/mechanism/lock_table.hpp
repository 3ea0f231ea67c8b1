#pragma once

#include <algorithm>

#include "sim/simulation.hpp"

namespace serialab::protocol {

using namespace sim;

using Mode = LockMode;

/// Each item has a list of holders and a queue for each mode, so that finding a conflict never passes the others.
enum class ModeListId : uint32_t {};

/// Locks on items, granted first come, first served.
///
/// A request's blockers are the other holders of a conflicting lock and the conflicting waiters ahead of it. A
/// conversion, such as from S to X, keeps its lock, goes to the front, and is blocked by other holders only. A release
/// grants what it can, and wakes the new holders.
class LockTable {
 public:
  explicit LockTable(const Plan& plan);

  /// The modes that can occur.
  std::span<const Mode> modes() const { return std::span(lockModes).first(modeCount_); }
  ModeListId listOf(ItemId item, Mode mode) const { return ModeListId{modeCount_ * indexOf(item) + indexOf(mode) - 1}; }

  Mode held(UseId use) const { return locks_[use].mode; }
  /// When the lock was last granted or upgraded, on a clock of the table's own; 0 if never. It outlasts a release.
  uint32_t grantedAt(UseId use) const { return locks_[use].grantedAt; }
  /// The strongest mode that was granted.
  Mode granted(UseId use) const { return locks_[use].granted; }
  struct Grant {
    UseId use;
    uint32_t at;
    Mode mode;
  };
  /// The grants to those that have not aborted, the earliest first. An upgrade replaces the grant before it.
  std::vector<Grant> grants() const;
  /// The lock that the transaction is in a queue for, or noUse.
  UseId wanted(TxnId txn) const { return requests_[txn].use; }
  Mode wantedMode(TxnId txn) const { return requests_[txn].mode; }
  /// All of them, if there are only S and X locks.
  Lists<ModeListId, UseId>::Range holders(ItemId item) const {
    return holders_[listOf(item, holders_.empty(listOf(item, Mode::Shared)) ? Mode::Exclusive : Mode::Shared)];
  }
  /// The item's waiters, from the front.
  std::vector<TxnId> waiters(ItemId item) const;
  /// Those that wait for the item in one mode.
  Lists<ModeListId, TxnId>::Range queue(ItemId item, Mode mode) const { return queues_[listOf(item, mode)]; }
  /// Whether the lock, or the request for it, is in the way of another transaction that waits for the item.
  bool blocks(const Plan& plan, UseId use, TxnId waiter) const;
  /// Another transaction's lock that conflicts with this mode, or noUse.
  UseId conflictingLock(ItemId item, Mode mode, UseId own = noUse) const;

  /// A lock that is held is converted to the weakest mode that covers both.
  /// True if the lock is now held. Otherwise the request is in the queue, and the caller must wait or abort.
  bool request(Simulation& sim, UseId use, Mode mode);
  /// Requests the lock and waits for it, unless that closes a waits-for cycle, which aborts the requester.
  Decision acquire(Simulation& sim, UseId use, Mode mode);
  /// Leaves the weaker mode that is to be kept.
  void release(Simulation& sim, UseId use, Mode kept = Mode::None);
  /// Releases the transaction's locks and withdraws its request.
  void releaseAll(Simulation& sim, TxnId txn);

  /// Calls `visit(blocker, isExclusiveWaiter)` for a request's blockers, the nearest first, while it returns true.
  template <class Visit>
  void forEachBlocker(const Plan& plan, UseId use, Mode mode, Visit visit) const;
  /// The first of those.
  std::vector<Blocker> blockers(const Plan& plan, UseId use, Mode mode, size_t most = Table::mostRows) const;
  /// All the blockers of the request that the transaction is in a queue for.
  std::vector<Blocker> blockers(const Plan& plan, TxnId txn) const;
  Reason whyBlocked(const Simulation& sim, UseId use, Mode mode) const;

  /// The locks and the queues. `inOrder` adds the order in which each item's holders came.
  void describe(const Simulation& sim, StateKey& key, bool inOrder = false) const;
  /// Whether the other transaction may be in the step's way. Without `lockingReads`, only exclusive accesses lock.
  static bool mayBlock(const Plan& plan, OpId op, TxnId other, bool lockingReads);

  /// The locks, and who waits for whom.
  void draw(const Simulation& sim, Drawing& drawing) const;
  /// "S: T1, T2; waiting: T3 (X)".
  std::string stateOf(const Simulation& sim, ItemId item) const;
  /// Adds a row to the second of those.
  void drawWait(const Simulation& sim, Drawing& drawing, UseId use, Mode mode) const;

 private:
  struct Lock {
    uint32_t grantedAt = 0;
    Mode mode = Mode::None;
    Mode granted = Mode::None;
  };
  struct Request {
    UseId use = noUse;
    uint32_t ticket = 0;  ///< Smaller is further ahead. A conversion has 0.
    uint32_t madeAt = 0;
    Mode mode = Mode::None;
  };
  class DeadlockSearch;

  /// The requester first, each waiting for the next and the last for the first. Empty if there is no cycle.
  std::vector<TxnId> deadlockThrough(Simulation& sim, TxnId requester) const;
  bool holdsWhatOthersWant(Simulation& sim, TxnId txn) const;
  bool isBlocked(ItemId item, TxnId txn) const;
  void grant(ItemId item, TxnId txn);
  void setMode(ItemId item, UseId use, Mode mode);
  void grantWaiting(Simulation& sim, ItemId item);
  /// The last waiter in one of the item's queues that is ahead of the request.
  TxnId lastAhead(ItemId item, Mode queue, const Request& request) const;

  uint32_t modeCount_;
  IdVector<UseId, Lock> locks_;
  std::vector<Grant> earlierGrants_;  ///< Of locks that were released and taken again.
  IdVector<TxnId, Request> requests_;
  Lists<ModeListId, UseId> holders_;
  Lists<ModeListId, TxnId> queues_;
  uint32_t clock_ = 0;
};

template <class Visit>
void LockTable::forEachBlocker(const Plan& plan, UseId use, Mode mode, Visit visit) const {
  const ItemId item = plan[use].item;
  const Request& request = requests_[plan[use].txn];
  std::array<TxnId, lockModes.size()> ahead{};
  const std::span lastOfQueues = std::span(ahead).first(modeCount_);
  for (size_t at = 0; Mode queue : modes()) ahead[at++] = admits(queue, mode) ? noTxn : lastAhead(item, queue, request);
  const auto place = [&](TxnId waiter) { return waiter == noTxn ? 0 : requests_[waiter].ticket + 1; };
  while (true) {
    TxnId& nearest = *std::ranges::max_element(lastOfQueues, {}, place);
    if (nearest == noTxn) break;
    if (!visit(nearest, requests_[nearest].mode == Mode::Exclusive)) return;
    nearest = queues_.previous(nearest);
  }
  for (Mode other : modes()) {
    if (admits(other, mode)) continue;
    for (UseId holder : holders_[listOf(item, other)]) {
      if (holder != use && !visit(plan[holder].txn, false)) return;
    }
  }
}

}  // namespace serialab::protocol
