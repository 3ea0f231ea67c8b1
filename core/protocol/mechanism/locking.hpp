#pragma once

#include "protocol/mechanism/commit_dependencies.hpp"
#include "protocol/mechanism/lock_table.hpp"
#include "protocol/mechanism/version_store.hpp"
#include "protocol/registry.hpp"

namespace serialab::protocol {

/// What the variants of two-phase locking share: the deadlock policies, typed lock steps, and the order.
///
/// A typed unlock may come before the transaction's last request. In
///
///     l1(A) u1(A) l2(A) l2(B) u2(A) u2(B) l1(B) u1(B) c1 c2
///
/// each has then read the other's uncommitted write, the order has a cycle, and each commit would wait for the other.
/// No lock manager would see a deadlock there, so a commit that waits on a cycle goes ahead (ours).
class Locking : public Versioned {
 public:
  Locking(const Plan& plan, const Choices& choices, bool releasesWritesEarly);

  Traits traits() const override { return {.keepsTimestamp = usesAges(), .comparesTimestamps = usesAges()}; }
  Decision lockStep(Simulation& sim, ControlId control) final;
  Decision admit(Simulation& sim, AccessId access) final;
  UseId read(Simulation& sim, AccessId access) final;
  /// After an unlock, another transaction may have overwritten its write.
  UseId readAfterWrite(Simulation& sim, AccessId access) final { return read(sim, access); }
  void write(Simulation& sim, AccessId access, Value value) final;
  Decision validate(Simulation& sim, TxnId txn) final;
  void end(Simulation& sim, TxnId txn) override;
  std::optional<Order> order(const Simulation& sim) const final;
  bool describe(const Simulation& sim, StateKey& key) const override;
  void draw(const Simulation& sim, Drawing& drawing) const final;
  std::vector<Blocker> blockersOf(const Simulation& sim, TxnId txn) const override;
  std::string stateOf(const Simulation& sim, ItemId item) const final { return locks.stateOf(sim, item); }

 protected:
  enum class Policy : uint8_t { Detection, WaitDie, WoundWait, NoWait };
  enum class Broken : uint8_t { No, EarlyUnlock, CommitOrder };

  /// Gets the lock in the variant's way, or waits, or aborts.
  virtual Decision acquire(Simulation& sim, UseId use, Mode mode) = 0;
  /// Carries out a typed unlock.
  virtual void release(Simulation& sim, UseId use, Mode kept) { locks.release(sim, use, kept); }
  /// Adds the waiters that are in no queue of the lock table.
  virtual void drawParked(const Simulation&, Drawing&) const {}

  bool usesAges() const { return policy == Policy::WaitDie || policy == Policy::WoundWait; }
  /// Applies a policy that prevents deadlocks to a blocked request. Stops if the requester has aborted.
  Decision prevent(Simulation& sim, UseId use, Mode mode);

  /// A conversion may come to block those who were already waiting, so the policy applies to them again. Stops if the
  /// converter has aborted.
  Decision preventOvertaking(Simulation& sim, UseId use);
  /// Calls `visit(need)` for the locks that an access needs, from the top of the hierarchy, and returns false as soon
  /// as that does. With `inherits`, it ends at a lock on a whole that covers the access.
  template <class Visit>
  bool forEachNeed(const Plan& plan, AccessId access, bool inherits, Visit visit) const;

  LockTable locks;
  Policy policy;
  Broken broken;

 private:
  Decision need(Simulation& sim, UseId use, Mode mode, bool isTyped);
  void unlock(Simulation& sim, ControlId control);
  bool overtakes(const Simulation& sim, UseId use, TxnId waiter) const;
  bool overtakesAny(Simulation& sim, UseId use) const;
  std::vector<TxnId> intolerableBlockers(Simulation& sim, UseId use, Mode mode) const;
  std::vector<Blocker> awaitedBy(Simulation& sim, TxnId txn) const;
  std::vector<TxnId> cycleThrough(Simulation& sim, TxnId txn) const;
  uint32_t lockPoint(const Plan& plan, TxnId txn) const;

  std::optional<CommitDependencies> dependencies_;  ///< If a read may be dirty.
  /// Empty if there are no lock steps. Whether an unlock has released a lock of each active transaction.
  IdVector<TxnId, bool> hasUnlocked_;
  /// Empty if there are no lock steps. What each lock that a step names is made of.
  IdVector<UseId, LockParts> parts_;
  /// Whether anybody has asked for a lock after an unlock. Until then no commit can be on a cycle, which spares the
  /// search.
  bool hasBrokenPhases_ = false;
};

template <class Visit>
bool Locking::forEachNeed(const Plan& plan, AccessId access, bool inherits, Visit visit) const {
  const LockNeed need = plan.needs[access];
  for (UseId above = noUse; above != plan[need.use].parent;) {
    UseId whole = plan[need.use].parent;
    while (plan[whole].parent != above) whole = plan[whole].parent;
    if (!visit(LockNeed{whole, intentionFor(need.mode)})) return false;
    if (inherits && covers(locks.held(whole), need.mode)) return true;
    above = whole;
  }
  return visit(need);
}

}  // namespace serialab::protocol
