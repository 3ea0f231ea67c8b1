// Waits, and the deadlocks among them.
//
// `wait for` and a commit that waits for its sources say whom they wait for, so a cycle of them is found as it closes.
// `wait until` does not, so there a deadlock shows only once every active transaction is waiting.
#include "interpreter/interpreter.hpp"
#include "protocol/mechanism/wait_cycle.hpp"

namespace serialab::interpreter {
namespace {

constexpr sim::Rule closesCycle{"to wait would close the waits-for cycle {cycle}, which is a deadlock", "deadlock"};
constexpr sim::Rule allWait{"it has to wait, and so does every other active transaction, which is a deadlock",
                            "deadlock"};
constexpr sim::Rule waitsAlone{"it has to wait, and no other transaction is active that could end the wait",
                               "deadlock"};

}  // namespace

Decision Interpreter::waitUntil(Simulation& sim, TxnId txn, uint32_t at) {
  const Instruction& instruction = definition().code[at];
  state_.store.spend(polled_.size());
  std::erase(polled_, txn);
  if (evaluator(sim, txn).value(instruction.a) != 0) return Decision::Proceed;
  sim.markDecision(txn, instruction.span);
  if (breakDeadlock(sim, txn) == Decision::Stop) return Decision::Stop;
  frames_[txn].at = at;
  polled_.push_back(txn);
  const std::string otherwise = sim.tracing() ? "it must " + definition().quote(instruction.span) : "";
  return sim.wait(txn, reasonAt(sim, txn, at, otherwise));
}

Decision Interpreter::waitFor(Simulation& sim, TxnId txn, uint32_t at) {
  const Instruction& instruction = definition().code[at];
  Evaluator values = evaluator(sim, txn);
  Members holders;
  for (int64_t other : values.members(instruction.a)) {
    if (other == shared().init() || TxnId(other) == txn || !sim[TxnId(other)].active()) continue;
    holders.push_back(other);
    awaited_.add(txn, TxnId(other));
  }
  if (holders.empty()) return Decision::Proceed;
  sim.markDecision(txn, instruction.span);
  if (breakDeadlock(sim, txn) == Decision::Stop) return Decision::Stop;
  frames_[txn].at = at + 1;
  const std::string otherwise = sim.tracing() ? values.textOf(Kind::Txn, holders) + " must end first" : "";
  return sim.wait(txn, reasonAt(sim, txn, at, otherwise));
}

Decision Interpreter::breakDeadlock(Simulation& sim, TxnId txn) {
  // One that nobody waits for is on no cycle, so to join a long queue takes no walk through it.
  const bool isAwaited = awaited_.isAwaited(txn) || (dependencies_ && dependencies_->isSource(txn));
  const std::vector<TxnId> cycle = protocol::cycleOfWaits(sim, txn, [&](TxnId waiter) {
    if (waiter != txn && !isAwaited) return std::vector<sim::Blocker>{};
    state_.store.spend(awaited_.entriesOf(waiter) + sim.plan()[waiter].accesses.size());
    evaluator(sim, txn).checkLimits(definition().nameSpan);
    return blockersOf(sim, waiter);
  });
  if (!cycle.empty()) return sim.abort(txn, sim::Reason{closesCycle}.among(cycle));
  // What the handler has done so far may be what another waits for.
  state_.aboutToWait = txn;
  wakeThoseReady(sim);
  state_.aboutToWait = noTxn;
  if (!allWaitBut(sim, txn)) return Decision::Proceed;
  const bool isAlone = state_.active.front(Line::Active) == state_.active.back(Line::Active);
  return sim.abort(txn, isAlone ? waitsAlone : allWait);
}

bool Interpreter::allWaitBut(const Simulation& sim, TxnId txn) const {
  // The first of a queue is running, and so mostly is the last of a chain.
  TxnId fromBack = state_.active.back(Line::Active);
  for (TxnId fromFront : state_.active[Line::Active]) {
    state_.store.spend(1);
    for (TxnId other : {fromFront, std::exchange(fromBack, state_.active.previous(fromBack))}) {
      if (other != txn && sim[other].status != Status::Waiting) return false;
    }
  }
  return true;
}

std::vector<sim::Blocker> Interpreter::blockersOf(const Simulation& sim, TxnId txn) const {
  const sim::Op& step = sim.plan()[sim[txn].next];
  const bool commits = step.accesses.size() == 0;
  std::vector<sim::Blocker> blockers;
  if (dependencies_ && commits) blockers = dependencies_->sources(sim, txn);
  for (TxnId holder : awaited_.holdersFor(txn))
    blockers.push_back({holder, commits ? noItem : sim.plan().statement(sim[txn].next).item});
  return blockers;
}

void Interpreter::wakeThoseReady(Simulation& sim) {
  const TxnId committing = state_.committing;
  for (TxnId txn : polled_) {
    if (sim[txn].status != Status::Waiting) continue;
    const Instruction& instruction = definition().code[frames_[txn].at];
    state_.committing = frames_[txn].event == Event::Commit ? txn : noTxn;
    Evaluator values = evaluator(sim, txn);
    if (values.value(instruction.a) != 0) sim.wake(txn);
    values.checkLimits(instruction.span);
  }
  state_.committing = committing;
}

void Interpreter::releaseWaiters(Simulation& sim, TxnId ended) {
  if (frames_.empty()) return;
  state_.store.spend(polled_.size());
  std::erase(polled_, ended);
  for (TxnId waiter : awaited_.end(ended)) sim.wake(waiter);
  wakeThoseReady(sim);
  // It will find that it still has to wait, as all others do, and abort.
  if (!polled_.empty() && allWaitBut(sim, noTxn)) sim.wake(polled_.back());
}

}  // namespace serialab::interpreter
