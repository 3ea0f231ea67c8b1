// When each handler runs, and what the scheduler does around it.
#include "interpreter/interpreter.hpp"

namespace serialab::interpreter {
namespace {

/// With more attempts than this and one for each other transaction, it is not the others that are in its way.
constexpr uint32_t spareAttempts = 100;

}  // namespace

Interpreter::Interpreter(const Prepared& prepared, const Plan& plan)
    : Versioned(plan),
      state_{Store(std::make_shared<Shared>(prepared, plan)), IdVector<AccessId, UseId>(plan.accesses.size(), noUse),
             Lists<Line, TxnId>(1, plan.txns.size())},
      frames_(prepared.waits ? plan.txns.size() : 0),
      awaited_(definition().has(Action::WaitFor) ? plan.txns.size() : 0) {
  if (!definition().buffersWrites) dependencies_.emplace(plan);
  if (!plan.timestamps.empty() && plan.timestamps.front() < 0)
    throw InputError{"Under a protocol of your own no timestamp may be below 0, which is that of the initial state."};
}

std::unique_ptr<sim::Protocol> Interpreter::clone() const {
  shared().work += state_.store.size() / 4;
  return copyOf(*this);
}

sim::Protocol::Traits Interpreter::traits() const {
  return {.buffersWrites = definition().buffersWrites,
          .keepsTimestamp = definition().keepsTimestamp,
          .comparesTimestamps = shared().prepared.needs[Builtin::Timestamp].whileLive != Need::Never};
}

void Interpreter::resetFields(Kind owner, int64_t id) {
  state_.store.spend(definition().fields.size());
  for (FieldId field : definition().fields.ids()) {
    if (definition().fields[field].owner == owner) state_.store.reset(field, id);
  }
}

void Interpreter::begin(Simulation& sim, TxnId txn) {
  const sim::PlannedTxn& planned = sim.plan()[txn];
  if (sim[txn].attempts > spareAttempts + sim.plan().txns.size()) {
    evaluator(sim, txn).fail("The protocol aborts " + sim.names()(txn) + " at every attempt, so its retries never end.",
                             definition().nameSpan);
  }
  if (sim[txn].attempts > 1) {
    resetFields(Kind::Txn, indexOf(txn));
    for (UseId use : planned.uses) resetFields(Kind::Version, indexOf(use));
    for (AccessId access : planned.accesses) state_.chosen[access] = noUse;
  }
  state_.active.pushBack(Line::Active, txn);
  handle(sim, txn, Event::Begin);
  wakeThoseReady(sim);
}

Decision Interpreter::admit(Simulation& sim, AccessId access) {
  const auto [txn, item, use, isWrite, exclusive] = sim.plan()[access];
  state_.chosen[access] = use;
  const bool isPastAccess = !frames_.empty() && frames_[txn].at != none && frames_[txn].event != Event::Access;
  if (!isPastAccess && handle(sim, txn, Event::Access, access) == Decision::Stop) return Decision::Stop;
  if (isWrite) return handle(sim, txn, Event::Write, access);
  if (sim.wrote(use)) return Decision::Proceed;
  if (handle(sim, txn, Event::Read, access) == Decision::Stop) return Decision::Stop;
  const std::optional<Handler>& handler = handlerOf(Event::Read);
  if (!handler || !handler->returnsVersion) return choose(sim, access, indexOf(versions.newest(item)), {});
  if (state_.chosen[access] == use) {
    evaluator(sim, txn).fail(
        "This handler came to its end without a “return”, so " + sim.names()(txn) + " has no version to read.",
        handler->span);
  }
  return Decision::Proceed;
}

Decision Interpreter::choose(Simulation& sim, AccessId access, int64_t version, Span span) {
  const sim::PlannedAccess& read = sim.plan()[access];
  const Evaluator judge = evaluator(sim, read.txn);
  const auto refuse = [&](const char* why) {
    judge.fail(sim.names()(read.txn) + " reads " + sim.names()(read.item) + ", but this returns " +
                   judge.textOf(Kind::Version, std::array{version}) + why,
               span);
  };
  if (version == nothing) refuse(". A read must return a version, or else abort or wait.");
  const auto chosen = UseId(version);
  if (sim.plan()[chosen].item != read.item) refuse(", which is a version of another item.");
  if (!judge.isInstalled(chosen)) refuse(", which is still in its writer’s buffer, or was undone by an abort.");
  state_.chosen[access] = dependencies_ ? dependencies_->read(sim, access, chosen) : chosen;
  return Decision::Proceed;
}

void Interpreter::install(Simulation& sim, UseId version) {
  versions.insert(sim, version, evaluator(sim, noTxn).placeFor(version));
}

void Interpreter::write(Simulation& sim, AccessId access, Value) {
  if (definition().buffersWrites) return;
  const UseId use = sim.plan()[access].use;
  if (sim.wrote(use)) versions.remove(sim, use);
  install(sim, use);
}

Decision Interpreter::validate(Simulation& sim, TxnId txn) {
  if (dependencies_ && dependencies_->mustWait(txn)) {
    if (breakDeadlock(sim, txn) == Decision::Stop) return Decision::Stop;
    return dependencies_->validate(sim, txn);
  }
  state_.committing = txn;
  const Decision decision = handle(sim, txn, Event::Commit);
  state_.committing = noTxn;
  return decision;
}

void Interpreter::end(Simulation& sim, TxnId txn) {
  const bool hasCommitted = sim[txn].status == Status::Committed;
  if (txn == state_.committing) state_.committing = noTxn;
  state_.active.remove(txn);
  for (UseId use : sim.plan()[txn].uses) {
    if (!sim.wrote(use) || hasCommitted != definition().buffersWrites) continue;
    hasCommitted ? install(sim, use) : versions.remove(sim, use);
  }
  if (!frames_.empty() && frames_[txn].at != none) leave(txn, frames_[txn].event);
  if (!hasCommitted) handle(sim, txn, Event::Abort);
  handle(sim, txn, Event::End);
  if (dependencies_) dependencies_->end(sim, txn);
  releaseWaiters(sim, txn);
}

}  // namespace serialab::interpreter
