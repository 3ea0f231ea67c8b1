// Two-phase locking (Eswaran, Gray, Lorie and Traiger, 1976).
//
// Rule. A read needs an S lock and a write an X lock; only S and S are compatible. A transaction takes no lock after
// it has released one. Its lock point is its last grant, known by looking ahead in its program.
//
//     rigorous       on demand                 releases everything at the end
//     strict         on demand                 S once past the lock point and done with the item, X at the end
//     basic          on demand                 any lock, once past the lock point and done with the item
//     conservative   all at its first step     at the end
//
// A blocked request follows the deadlock policy: wait unless that closes a cycle; wait only for younger transactions
// (wait-die); abort the younger blockers and wait for the rest (wound-wait); or abort (no-wait). Ages are compared
// with the waiters ahead as well as with the holders, or the first two could deadlock.
//
// Lock steps. A typed request takes its lock by the same rules, and only a typed unlock or the end releases it. That
// need not be two-phase: see Locking for what follows.
//
// Hierarchies. An access first takes IS or IX on each whole that contains its item, from the top, and stops at a lock
// that covers it. Typed requests may also be for IS, IX, SIX and U: see model/lock_mode.hpp.
//
// Order. Partial: Tj precedes Ti when Tj released a lock before Ti took a conflicting one (CV-rules paper, 5.1). The
// lock points give a linear extension. Commit order does not: strict 2PL runs r1(x) w2(x) c2 c1.
//
// Ours. Detection aborts the requester. A conservative waiter is in no queue, so only holders block it. Under basic
// 2PL a commit waits for the transactions that it read from, and their aborts cascade.

#include "protocol/mechanism/locking.hpp"

namespace serialab::protocol {
namespace {

enum class Variant : uint8_t { Rigorous, Strict, Basic, Conservative };

constexpr Rule waitsByAge{"With timestamp {1}, it is {2} than everyone in its way."};
constexpr Rule pastLockPoint{"{0} is past its lock point and done with {1}, so it releases that lock."};
constexpr Rule unlocksEarly{"{0} is done with {1} and releases that lock, whether or not it needs more locks."};
constexpr Rule allAtOnce{"It takes all of its locks at once, and holds none until it can."};
constexpr Rule tookAll{"{0} has taken all of its locks at once."};

/// Rigorous, strict and basic 2PL.
class OnDemand final : public Locking {
 public:
  OnDemand(const Plan& plan, const Choices& choices)
      : Locking(plan, choices, Variant{choices[0]} == Variant::Basic), variant_{choices[0]} {
    if (variant_ != Variant::Rigorous) lookahead_.resize(plan.txns.size());
  }
  std::unique_ptr<Protocol> clone() const override { return copyOf(*this); }
  Traits traits() const override {
    Traits traits = Locking::traits();
    if (variant_ != Variant::Basic && broken != Broken::EarlyUnlock)
      traits.keptLocks = variant_ == Variant::Rigorous ? KeptLocks::All : KeptLocks::Exclusive;
    return traits;
  }

  void begin(Simulation& sim, TxnId txn) override {
    if (variant_ != Variant::Rigorous) lookahead_[txn] = sim.plan()[txn].accesses.first;
  }

  Decision acquire(Simulation& sim, UseId use, Mode mode) override {
    if (policy == Policy::Detection) return locks.acquire(sim, use, mode);
    const TxnId txn = sim.plan()[use].txn;
    // Among S and X locks, whoever an upgrade overtakes was already waiting for it, if only through the queue.
    const bool mayOvertake = sim.plan().hasOtherModes && usesAges() && locks.held(use) != Mode::None &&
                             (sim[txn].resumed || !covers(locks.held(use), mode));
    if (!locks.request(sim, use, mode) && prevent(sim, use, mode) == Decision::Stop) return Decision::Stop;
    if (mayOvertake && preventOvertaking(sim, use) == Decision::Stop) return Decision::Stop;
    if (covers(locks.held(use), mode)) return Decision::Proceed;
    sim.explain(txn, waitsByAge, sim.timestampLabel(txn), policy == Policy::WaitDie ? "older" : "younger");
    return sim.wait(txn, locks.whyBlocked(sim, use, mode));
  }

  void stepDone(Simulation& sim, OpId op) override {
    const Plan& plan = sim.plan();
    const Op& step = plan[op];
    if (broken == Broken::EarlyUnlock) unlockReads(sim, step);
    if (variant_ == Variant::Rigorous) return;
    const bool wasPast = lookahead_[step.txn] == noAccess;
    if (!wasPast && (op < plan[step.txn].requestsUntil || !reachesLockPoint(plan, step))) return;
    const IdSpan<UseId> uses = plan[step.txn].uses;
    if (plan.hasHierarchy && wasPast) {
      for (UseId use : usesFromBelow(plan, step)) releaseIfDone(sim, use, step);
    } else if (plan.hasHierarchy) {
      // Parts come after their wholes, and are released before them.
      for (uint32_t at = uses.size(); at-- > 0;) releaseIfDone(sim, after(uses.first, at), step);
    } else if (wasPast) {
      for (AccessId access : step.accesses) releaseIfDone(sim, plan[access].use, step);
    } else {
      for (UseId use : uses) releaseIfDone(sim, use, step);
    }
  }

  bool describe(const Simulation& sim, StateKey& key) const override {
    for (TxnId txn : lookahead_.ids()) {
      if (sim[txn].active()) key.add(lookahead_[txn]);
    }
    return Locking::describe(sim, key);
  }
  bool mayWaitFor(const Plan& plan, OpId op, TxnId other) const override {
    if (plan.hasLockSteps || plan.hasHierarchy) return true;
    return plan[op].accesses.size() == 0 ? variant_ == Variant::Basic : LockTable::mayBlock(plan, op, other, true);
  }
  bool keepsLock(const Plan& plan, AccessId access, OpId op) const override {
    if (plan.hasLockSteps || plan.hasHierarchy) return false;
    const bool usedAgain = plan[plan[access].use].lastAccess >= plan[op].accesses.stop;
    const bool toTheEnd = variant_ == Variant::Rigorous || (variant_ == Variant::Strict && plan[access].exclusive);
    return usedAgain || (broken != Broken::EarlyUnlock && (toTheEnd || touchesNewItemLater(plan, op)));
  }

 private:
  /// If so, the step is before the lock point. A transaction's last use is the one that it comes to last.
  static bool touchesNewItemLater(const Plan& plan, OpId op) {
    const PlannedTxn& txn = plan[plan[op].txn];
    for (AccessId access : IdSpan<AccessId>{txn.accesses.first, plan[op].accesses.stop}) {
      if (after(plan[access].use) == txn.uses.stop) return false;
    }
    return true;
  }

  /// The step's items and the wholes around them, each part before its whole.
  static std::vector<UseId> usesFromBelow(const Plan& plan, const Op& step) {
    std::vector<UseId> uses;
    for (AccessId access : step.accesses) {
      for (UseId use = plan[access].use; use != noUse; use = plan[use].parent) uses.push_back(use);
    }
    sortBy(uses, [](UseId use) { return ~indexOf(use); });
    return uses;
  }

  void unlockReads(Simulation& sim, const Op& step) {
    for (AccessId access : step.accesses) {
      const UseId use = sim.plan().needs[access].use;
      if (locks.held(use) != Mode::Shared || sim.plan()[use].typed || sim.plan()[use].lastAccess != access) continue;
      sim.explain(step.txn, unlocksEarly, sim.plan()[use].item);
      locks.release(sim, use);
    }
  }

  /// Whether the transaction holds every lock that its steps after this one may need.
  bool reachesLockPoint(const Plan& plan, const Op& step) {
    const auto isHeld = [&](LockNeed need) { return covers(locks.held(need.use), need.mode); };
    AccessId& next = lookahead_[step.txn];
    for (next = std::max(next, step.accesses.stop); next != plan[step.txn].accesses.stop; next = after(next)) {
      if (!forEachNeed(plan, next, true, isHeld)) return false;
    }
    next = noAccess;
    return true;
  }

  void releaseIfDone(Simulation& sim, UseId use, const Op& step) {
    const Mode mode = locks.held(use);
    if (mode == Mode::None || sim.plan()[use].typed || sim.plan()[use].lastAccess >= step.accesses.stop) return;
    if (isForWriting(mode) && variant_ == Variant::Strict) return;
    sim.explain(step.txn, pastLockPoint, sim.plan()[use].item);
    locks.release(sim, use);
  }

  Variant variant_;
  /// The first access to come that may lack its lock, or noAccess past the lock point.
  IdVector<TxnId, AccessId> lookahead_;
};

/// Conservative 2PL. A waiter is parked at one item that blocks it, so a release tries only those it may help.
class AllAtOnce final : public Locking {
 public:
  AllAtOnce(const Plan& plan, const Choices& choices)
      : Locking(plan, choices, false),
        parked_(locks.modes().size() * plan.itemCount(), plan.txns.size()),
        wanted_(plan.txns.size(), noUse),
        rankBounds_(plan.itemCount()) {}
  std::unique_ptr<Protocol> clone() const override { return copyOf(*this); }

  Decision acquire(Simulation& sim, UseId use, Mode mode) override {
    if (covers(locks.held(use), mode)) return Decision::Proceed;
    if (locks.granted(use) != Mode::None) refuseSecondGrant(sim, use);
    const TxnId txn = sim.plan()[use].txn;
    const UseId parkedAt = std::exchange(wanted_[txn], noUse);
    parked_.remove(txn);
    const Decision decision = takeAll(sim, txn);
    if (parkedAt != noUse) wakeFirst(sim, sim.plan()[parkedAt].item, usesAges() && wanted_[txn] != parkedAt);
    return decision;
  }

  void release(Simulation& sim, UseId use, Mode kept) override {
    Locking::release(sim, use, kept);
    wakeFirst(sim, sim.plan()[use].item, usesAges());
  }

  void end(Simulation& sim, TxnId txn) override {
    Locking::end(sim, txn);
    for (UseId use : sim.plan()[txn].uses) wakeFirst(sim, sim.plan()[use].item, usesAges());
  }

  bool describe(const Simulation& sim, StateKey& key) const override {
    for (UseId use : wanted_) key.add(use);
    return Locking::describe(sim, key);
  }
  /// Only the first step that is not skipped takes locks.
  bool mayWaitFor(const Plan& plan, OpId op, TxnId) const override {
    return plan.hasLockSteps || op == plan[plan[op].txn].ops.first ||
           !plan.statement(OpId{indexOf(op) - 1}).guard.empty();
  }

  std::vector<Blocker> blockersOf(const Simulation& sim, TxnId txn) const override {
    if (wanted_[txn] == noUse) return Locking::blockersOf(sim, txn);
    std::vector<Blocker> all;
    for (UseId use : sim.plan()[txn].uses)
      std::ranges::copy(locks.blockers(sim.plan(), use, sim.plan()[use].mode, none), std::back_inserter(all));
    return all;
  }

 private:
  void drawParked(const Simulation& sim, Drawing& drawing) const override {
    for (UseId use : wanted_) {
      if (use != noUse) locks.drawWait(sim, drawing, use, sim.plan()[use].mode);
    }
  }

  [[noreturn]] static void refuseSecondGrant(const Simulation& sim, UseId use) {
    const Plan& plan = sim.plan();
    const TxnId txn = plan[use].txn;
    const ControlId control = sim.controlAt(txn);
    throw InputError{"Under conservative 2PL a transaction takes its locks only once, but " + sim.names()(txn) +
                         " needs " + sim.names()(plan[use].item) + " again after unlocking it.",
                     (control == noControl ? plan.statement(sim[txn].next) : plan.statement(control)).span};
  }

  bool isBlocked(const Simulation& sim, UseId use) const {
    return locks.conflictingLock(sim.plan()[use].item, sim.plan()[use].mode) != noUse;
  }

  Decision takeAll(Simulation& sim, TxnId txn) {
    const IdSpan<UseId> uses = sim.plan()[txn].uses;
    sim.spend(uses.size());
    const uint32_t rank = policy == Policy::WoundWait ? sim[txn].timestamp : ~sim[txn].timestamp;
    for (UseId use : uses) {
      const bool toleratesAll = policy == Policy::Detection || (usesAges() && rankBounds_[sim.plan()[use].item] < rank);
      if (!toleratesAll && prevent(sim, use, sim.plan()[use].mode) == Decision::Stop) return Decision::Stop;
    }
    for (UseId use : uses) {
      if (isBlocked(sim, use)) return park(sim, txn, use);
    }
    for (UseId use : uses) {
      const ItemId item = sim.plan()[use].item;
      const bool isFree = locks.conflictingLock(item, Mode::Exclusive) == noUse;
      rankBounds_[item] = isFree ? rank : std::max(rankBounds_[item], rank);
      locks.request(sim, use, sim.plan()[use].mode);
    }
    sim.explain(txn, tookAll);
    return Decision::Proceed;
  }

  /// Keeps each list in the order of the blocked steps, which is the order in which they are tried again.
  Decision park(Simulation& sim, TxnId txn, UseId use) {
    const ModeListId list = locks.listOf(sim.plan()[use].item, sim.plan()[use].mode);
    const auto isLater = [&](TxnId other) { return other != noTxn && sim.turn(other) > sim.turn(txn); };
    TxnId ahead = isLater(parked_.front(list)) ? noTxn : parked_.back(list);
    for (; isLater(ahead); sim.spend(1)) ahead = parked_.previous(ahead);
    ahead == noTxn ? parked_.pushFront(list, txn) : parked_.insertAfter(ahead, txn);
    wanted_[txn] = use;
    sim.explain(txn, allAtOnce);
    return sim.wait(txn, locks.whyBlocked(sim, use, sim.plan()[use].mode));
  }

  /// Whoever is woken passes the turn on. Where ages count, a blocked waiter has to judge the holders again.
  void wakeFirst(Simulation& sim, ItemId item, bool evenIfBlocked) {
    for (Mode mode : locks.modes()) {
      const TxnId first = parked_.front(locks.listOf(item, mode));
      if (first != noTxn && (evenIfBlocked || !isBlocked(sim, wanted_[first]))) sim.wake(first);
    }
  }

  Lists<ModeListId, TxnId> parked_;
  IdVector<TxnId, UseId> wanted_;
  /// Where ages count, a transaction may wait for those of lower rank. No holder of the item has a higher rank than
  /// this, which spares each waiter a look at all of them.
  IdVector<ItemId, uint32_t> rankBounds_;
};

std::unique_ptr<Protocol> makeLocking(const Plan& plan, const Choices& choices) {
  return Variant{choices[0]} == Variant::Conservative ? make<AllAtOnce>(plan, choices) : make<OnDemand>(plan, choices);
}

}  // namespace

extern constexpr ProtocolType twoPhaseLocking{
    .id = "2pl",
    .name = "Two-phase locking",
    .group = "Locking",
    .rule = "A read needs a shared lock and a write an exclusive one, and no lock is taken after one is released.",
    .order = "One transaction precedes another when it released a lock before the other took a conflicting one.",
    .options =
        {{"Variant",
          {{"rigorous", "rigorous"}, {"strict", "strict"}, {"basic", "basic"}, {"conservative", "conservative"}}},
         {"Deadlocks",
          {{"detection", "detection"},
           {"wait-die", "wait-die"},
           {"wound-wait", "wound-wait"},
           {"no-wait", "no-wait"}}}},
    .make = makeLocking,
    .flaws = {{"early-unlock", "unlocking early",
               "An S lock is released as soon as its item is done with, even if more locks are to come."},
              {"commit-order", "in commit order", "The order is that of the commits instead of that of the locks.",
               "strict", true}},
    .takesLockSteps = true,
};

}  // namespace serialab::protocol
