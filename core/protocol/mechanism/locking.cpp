#include "protocol/mechanism/locking.hpp"

#include <algorithm>

#include "protocol/mechanism/lock_order.hpp"
#include "protocol/mechanism/wait_cycle.hpp"

namespace serialab::protocol {
namespace {

/// The work of sorting a waiter into its place and judging it.
constexpr uint64_t waiterCost = 10;

constexpr Rule neverWaits{"it needs {1} on {2} and is blocked by {3}, and under no-wait nobody waits", "no-wait"};
constexpr Rule dies{"it needs {1} on {2} and is blocked by {3}, which is older: ts({3}) = {4} < ts({0}) = {5}",
                    "wait-die"};
constexpr Rule wounded{"it is wounded by {3}, which needs {1} on {2} and is older: ts({3}) = {4} < ts({0}) = {5}",
                       "wounded"};
constexpr Rule unlocks{"{0} releases its lock on {1}."};
constexpr Rule keepsPart{"{0} releases its {2} lock on {1}, and keeps its {3} lock."};
constexpr Rule holdsNone{"{0} holds no such lock on {1}, so nothing is released."};
constexpr Rule keepsAll{"{0} still holds {4} on {1}."};
constexpr Rule converts{"With the {1} lock that it has on {2}, that comes to {3}."};
constexpr Rule takesIntention{"It first asks for {1} on {2}, which contains {3}."};
constexpr Rule inheritsLock{"Its {1} lock on {2} covers this."};
constexpr Rule notTwoPhase{"It asks for a lock after releasing one, so its locking is not two-phase."};
constexpr Rule takesOwn{"No lock step covers this, so it asks for the lock on {1} itself."};
constexpr Rule commitsAnyway{
    "{0} has read a write that is not committed, but to wait for that would close the cycle {cycle}. So it has gone "
    "ahead, and the history is not recoverable."};

/// The request is the older one's under wound-wait, and the younger one's under wait-die.
Reason byAge(const Simulation& sim, const Rule& rule, LockNeed request, TxnId older, TxnId younger) {
  return {rule,  lockName(request.mode),    sim.plan()[request.use].item,
          older, sim.timestampLabel(older), sim.timestampLabel(younger)};
}

}  // namespace

Locking::Locking(const Plan& plan, const Choices& choices, bool releasesWritesEarly)
    : Versioned(plan),
      locks(plan),
      policy{choices[1]},
      broken{flawIn(choices)},
      hasUnlocked_(plan.hasLockSteps ? plan.txns.size() : 0),
      parts_(plan.hasLockSteps ? plan.uses.size() : 0) {
  if (releasesWritesEarly || plan.hasLockSteps) dependencies_.emplace(plan);
}

Decision Locking::lockStep(Simulation& sim, ControlId control) {
  const Statement& statement = sim.plan().statement(control);
  if (statement.unlocks()) {
    unlock(sim, control);
    return Decision::Proceed;
  }
  const std::vector<UseId>& uses = sim.plan()[control].uses;
  for (uint32_t& done = sim.progress(sim.plan()[control].txn); done < uses.size(); ++done) {
    if (need(sim, uses[done], modeOf(statement.lock), true) == Decision::Stop) return Decision::Stop;
  }
  return Decision::Proceed;
}

void Locking::unlock(Simulation& sim, ControlId control) {
  const ControlStep& step = sim.plan()[control];
  const Statement& statement = sim.plan().statement(control);
  const Rule* said = &holdsNone;
  Mode about = Mode::None;
  Mode remains = Mode::None;
  for (UseId use : step.uses) {
    const Mode held = locks.held(use);
    if (held == Mode::None) continue;
    // Conservative 2PL grants a lock before its steps ask for all of it.
    if (!covers(parts_[use].whole(), held)) parts_[use].add(held);
    const LockParts left = parts_[use].after(statement.lock, sim.plan()[use].lastUnlock == control);
    const bool releasesAny = std::exchange(parts_[use], left).bits() != left.bits();
    const Mode kept = left.whole();
    if (kept == held && !releasesAny && !isForWriting(held)) continue;
    said = kept == held ? &keepsAll : kept == Mode::None ? &unlocks : &keepsPart;
    about = held;
    remains = kept;
    if (kept == held) continue;
    release(sim, use, kept);
    hasUnlocked_[step.txn] = true;
  }
  sim.explain(step.txn, *said, statement.item, lettersOf(about), lettersOf(remains), lockName(about));
}

Decision Locking::admit(Simulation& sim, AccessId access) {
  const Plan& plan = sim.plan();
  const LockNeed own = plan.needs[access];
  if (!plan.hasLockSteps && !plan.hasHierarchy) return acquire(sim, own.use, own.mode);
  const TxnId txn = plan[access].txn;
  const bool isTyped = plan.statement(sim[txn].next).standsForLock;
  UseId last = noUse;
  const bool isAdmitted = forEachNeed(plan, access, !isTyped, [&](LockNeed each) {
    last = each.use;
    const bool lacks = !covers(locks.held(last), each.mode);
    if (lacks && last != own.use)
      sim.explain(txn, takesIntention, lockName(each.mode), plan[last].item, plan[own.use].item);
    if (lacks && last == own.use && plan.hasLockSteps && !isTyped) sim.explain(txn, takesOwn, plan[last].item);
    return need(sim, last, each.mode, isTyped && last == own.use) == Decision::Proceed;
  });
  if (!isAdmitted) return Decision::Stop;
  if (last != own.use && sim.progress(txn) == 0)
    sim.explain(txn, inheritsLock, lettersOf(locks.held(last)), plan[last].item);
  return Decision::Proceed;
}

/// `acquire`, in a text with lock steps or a hierarchy.
Decision Locking::need(Simulation& sim, UseId use, Mode mode, bool isTyped) {
  const TxnId txn = sim.plan()[use].txn;
  const Mode held = locks.held(use);
  const Mode both = joined(held, mode);
  if (sim.plan()[use].typed && (isTyped || both != held)) parts_[use].add(mode);
  if (both != held && both != mode) sim.explain(txn, converts, lettersOf(held), sim.plan()[use].item, lockName(both));
  if (both != held && sim.plan().hasLockSteps && hasUnlocked_[txn]) {
    sim.explain(txn, notTwoPhase);
    hasBrokenPhases_ = true;
  }
  const Decision decision = acquire(sim, use, both);
  // Each commit that is woken finds the cycle again, and goes ahead.
  while (hasBrokenPhases_ && locks.wanted(txn) != noUse) {
    const std::vector<TxnId> cycle = cycleThrough(sim, txn);
    const auto committer =
        std::ranges::find_if(cycle, [&](TxnId each) { return CommitDependencies::waitsToCommit(sim, each); });
    if (committer == cycle.end()) break;
    sim.wake(*committer);
  }
  return decision;
}

UseId Locking::read(Simulation& sim, AccessId access) {
  const UseId version = Versioned::read(sim, access);
  return dependencies_ ? dependencies_->read(sim, access, version) : version;
}

void Locking::write(Simulation& sim, AccessId access, Value) {
  const PlannedAccess& write = sim.plan()[access];
  if (sim.wrote(write.use)) versions.remove(sim, write.use);
  versions.append(write.item, write.use);
}

Decision Locking::validate(Simulation& sim, TxnId txn) {
  if (!dependencies_) return Decision::Proceed;
  const std::vector<TxnId> cycle = hasBrokenPhases_ ? cycleThrough(sim, txn) : std::vector<TxnId>{};
  if (cycle.empty()) return dependencies_->validate(sim, txn);
  sim.noteAfterwards(txn, Reason{commitsAnyway}.among(cycle));
  return Decision::Proceed;
}

void Locking::end(Simulation& sim, TxnId txn) {
  Versioned::end(sim, txn);
  locks.releaseAll(sim, txn);
  if (dependencies_) dependencies_->end(sim, txn);
  if (!sim.plan().hasLockSteps) return;
  hasUnlocked_[txn] = false;
  for (UseId use : sim.plan()[txn].uses) parts_[use] = {};
}

std::vector<Blocker> Locking::blockersOf(const Simulation& sim, TxnId txn) const {
  return CommitDependencies::waitsToCommit(sim, txn) ? dependencies_->sources(sim, txn)
                                                     : locks.blockers(sim.plan(), txn);
}

/// Those that a request or commit waits for. Among S and X locks a request waits for every other holder, if only
/// through the queue.
std::vector<Blocker> Locking::awaitedBy(Simulation& sim, TxnId txn) const {
  const UseId use = locks.wanted(txn);
  if (use == noUse) {
    sim.spend(sim.plan()[txn].accesses.size());
    const bool commits = sim.controlAt(txn) == noControl && sim.plan().statement(sim[txn].next).endsTransaction();
    return commits ? dependencies_->sources(sim, txn) : std::vector<Blocker>{};
  }
  if (sim.plan().hasOtherModes) return locks.blockers(sim.plan(), txn);
  std::vector<Blocker> blockers;
  for (UseId lock : locks.holders(sim.plan()[use].item)) {
    if (lock != use) blockers.push_back({sim.plan()[lock].txn, sim.plan()[lock].item});
  }
  return blockers;
}

std::vector<TxnId> Locking::cycleThrough(Simulation& sim, TxnId txn) const {
  return cycleOfWaits(sim, txn, [&](TxnId waiter) { return awaitedBy(sim, waiter); });
}

Decision Locking::prevent(Simulation& sim, UseId use, Mode mode) {
  const TxnId txn = sim.plan()[use].txn;
  for (TxnId blocker : intolerableBlockers(sim, use, mode)) {
    if (policy == Policy::NoWait) return sim.abort(txn, {neverWaits, lockName(mode), sim.plan()[use].item, blocker});
    if (policy == Policy::WaitDie) return sim.abort(txn, byAge(sim, dies, {use, mode}, blocker, txn));
    sim.abort(blocker, byAge(sim, wounded, {use, mode}, txn, blocker));
    if (sim[txn].ended()) return Decision::Stop;
  }
  return Decision::Proceed;
}

/// Whether the lock, or the request for it, is in the way of one that the policy does not let wait for it.
bool Locking::overtakes(const Simulation& sim, UseId use, TxnId waiter) const {
  const bool isOlder = sim[waiter].timestamp < sim[sim.plan()[use].txn].timestamp;
  return isOlder == (policy == Policy::WoundWait) && locks.wanted(waiter) != noUse &&
         locks.blocks(sim.plan(), use, waiter);
}

/// There is seldom one, and then the waiters need not be sorted.
bool Locking::overtakesAny(Simulation& sim, UseId use) const {
  for (Mode mode : locks.modes()) {
    for (TxnId waiter : locks.queue(sim.plan()[use].item, mode)) {
      sim.spend(1);
      if (overtakes(sim, use, waiter)) return true;
    }
  }
  return false;
}

Decision Locking::preventOvertaking(Simulation& sim, UseId use) {
  const TxnId txn = sim.plan()[use].txn;
  // An abort may get the conversion granted, and it then blocks the other conversions too.
  for (Mode judged = Mode::None; std::exchange(judged, locks.held(use)) != locks.held(use) && overtakesAny(sim, use);) {
    for (TxnId waiter : locks.waiters(sim.plan()[use].item)) {
      sim.spend(waiterCost);
      if (!overtakes(sim, use, waiter)) continue;
      const LockNeed request{locks.wanted(waiter), locks.wantedMode(waiter)};
      if (policy == Policy::WoundWait) sim.abort(txn, byAge(sim, wounded, request, waiter, txn));
      if (policy == Policy::WaitDie) sim.abort(waiter, byAge(sim, dies, request, txn, waiter));
      if (sim[txn].ended()) return Decision::Stop;
    }
  }
  return Decision::Proceed;
}

/// The blockers that the policy does not let the request wait for: all of them for wound-wait, otherwise one.
std::vector<TxnId> Locking::intolerableBlockers(Simulation& sim, UseId use, Mode mode) const {
  const uint32_t ts = sim[sim.plan()[use].txn].timestamp;
  std::vector<TxnId> found;
  locks.forEachBlocker(sim.plan(), use, mode, [&](TxnId blocker, bool isExclusiveWaiter) {
    sim.spend(1);
    const bool older = sim[blocker].timestamp < ts;
    // An X waiter has itself passed the test against everything ahead of it.
    if (policy == (older ? Policy::WoundWait : Policy::WaitDie)) return !isExclusiveWaiter;
    found.push_back(blocker);
    return policy == Policy::WoundWait;
  });
  return found;
}

std::optional<Order> Locking::order(const Simulation& sim) const {
  if (broken == Broken::CommitOrder) return Order::total(sim.commits());
  const Plan& plan = sim.plan();
  Order order{pairsOfGrants(plan, locks.grants()),
              sortedBy(sim.commits(), [&](TxnId txn) { return lockPoint(plan, txn); })};
  if (broken == Broken::EarlyUnlock || plan.hasLockSteps) order.linearize(plan.txns.size());
  return order;
}

uint32_t Locking::lockPoint(const Plan& plan, TxnId txn) const {
  uint32_t last = 0;
  for (UseId use : plan[txn].uses) last = std::max(last, locks.grantedAt(use));
  return last;
}

bool Locking::describe(const Simulation& sim, StateKey& key) const {
  const Plan& plan = sim.plan();
  if (dependencies_) dependencies_->describe(key);
  describeVersions(sim, key);
  locks.describe(sim, key, policy == Policy::WoundWait || plan.hasUnlocksOrStandIns);
  if (usesAges()) sim.describeAges(key);
  for (LockParts parts : parts_) key.add(uint32_t{parts.bits()});
  if (!key.covers.order) return true;
  if (plan.hasOtherModes) return false;
  // Each grant with the number of X grants on its item before it, which leaves the order of readers out.
  IdVector<ItemId, uint32_t> writers(plan.itemCount());
  IdVector<UseId, uint32_t> places(plan.uses.size(), none);
  for (const auto [use, at, mode] : locks.grants()) {
    if (places[use] != none) return false;
    places[use] = mode == Mode::Exclusive ? 2 * writers[plan[use].item]++ + 1 : 2 * writers[plan[use].item];
  }
  for (uint32_t place : places) key.add(place);
  return true;
}

void Locking::draw(const Simulation& sim, Drawing& drawing) const {
  locks.draw(sim, drawing);
  drawParked(sim, drawing);
  if (usesAges()) drawing.timestamps();
}

}  // namespace serialab::protocol
