#pragma once

#include "interpreter/awaited_ends.hpp"
#include "interpreter/evaluator.hpp"
#include "protocol/mechanism/commit_dependencies.hpp"

namespace serialab::interpreter {

/// Runs a definition's handlers when the scheduler asks for a decision.
class Interpreter final : public protocol::Versioned {
 public:
  Interpreter(const Prepared& prepared, const Plan& plan);
  std::unique_ptr<Protocol> clone() const override;
  Traits traits() const override;

  // interpreter.cpp
  void begin(Simulation& sim, TxnId txn) override;
  Decision admit(Simulation& sim, AccessId access) override;
  UseId read(Simulation&, AccessId access) override { return state_.chosen[access]; }
  void write(Simulation& sim, AccessId access, Value value) override;
  void stepDone(Simulation& sim, sim::OpId) override { wakeThoseReady(sim); }
  Decision validate(Simulation& sim, TxnId txn) override;
  void end(Simulation& sim, TxnId txn) override;
  uint64_t ownWork() const override { return shared().work; }
  uint64_t ownBytes() const override { return sizeof(Members) * state_.store.size(); }

  // results.cpp
  std::optional<sim::Order> order(const Simulation& sim) const override;
  void draw(const Simulation& sim, sim::Drawing& drawing) const override;
  std::string stateOf(const Simulation& sim, ItemId item) const override;

  // waiting.cpp
  std::vector<sim::Blocker> blockersOf(const Simulation& sim, TxnId txn) const override;

  // describe.cpp
  bool describe(const Simulation& sim, StateKey& key) const override;
  bool mayWaitFor(const Plan& plan, sim::OpId op, TxnId other) const override;

 private:
  /// Where a transaction that waits is to go on.
  struct Frame {
    uint32_t at = none;
    Event event{};
  };
  /// Each transaction with the attempt that it was at.
  struct Pair {
    TxnPair txns;
    uint32_t attemptBefore;
    uint32_t attemptAfter;
  };

  Shared& shared() const { return state_.store.shared(); }
  const Definition& definition() const { return shared().definition; }
  Evaluator evaluator(const Simulation& sim, TxnId txn) const { return {state_, versions, sim, txn}; }
  const std::optional<Handler>& handlerOf(Event event) const { return definition().handlers[indexOf(event)]; }

  // interpreter.cpp
  void resetFields(Kind owner, int64_t id);
  void install(Simulation& sim, UseId version);
  Decision choose(Simulation& sim, AccessId access, int64_t version, Span span);

  // handlers.cpp
  /// Runs the handler, if there is one, or goes on with it. The access is that of the first three events.
  Decision handle(Simulation& sim, TxnId txn, Event event, AccessId access = sim::noAccess);
  Decision execute(Simulation& sim, TxnId txn, Event event, AccessId access, uint32_t at);
  void assign(Simulation& sim, Evaluator& evaluator, const Instruction& instruction);
  void abort(Simulation& sim, TxnId txn, uint32_t at);
  void addPair(const Simulation& sim, Evaluator& evaluator, const Instruction& instruction);
  sim::Reason reasonAt(Simulation& sim, TxnId txn, uint32_t at, const std::string& otherwise);
  void leave(TxnId txn, Event event);

  // waiting.cpp
  Decision waitUntil(Simulation& sim, TxnId txn, uint32_t at);
  Decision waitFor(Simulation& sim, TxnId txn, uint32_t at);
  /// Aborts a transaction that is about to wait, if that would be a deadlock.
  Decision breakDeadlock(Simulation& sim, TxnId txn);
  bool allWaitBut(const Simulation& sim, TxnId txn) const;
  void wakeThoseReady(Simulation& sim);
  void releaseWaiters(Simulation& sim, TxnId ended);

  // results.cpp
  sim::Order orderByKeys(const Simulation& sim) const;
  std::vector<TxnPair> livePairs(const Simulation& sim) const;
  std::string cellText(const Simulation& sim, FieldId field, int64_t owner) const;
  bool addColumns(sim::Drawing& drawing, Kind owner) const;
  void addCells(const Simulation& sim, sim::Drawing& drawing, Kind owner, int64_t id) const;

  // describe.cpp
  void describeField(StateKey& key, FieldId field, int64_t owner) const;
  void describeTxn(const Simulation& sim, StateKey& key, TxnId txn, Need least) const;

  /// Evaluating counts its work there, and tries the members of a set in a variable.
  mutable State state_;
  /// Unless writes are buffered, a read may be dirty.
  std::optional<protocol::CommitDependencies> dependencies_;
  // These three are empty unless the definition waits.
  IdVector<TxnId, Frame> frames_;
  std::vector<TxnId> polled_;  ///< Those that wait until a condition holds, in the order in which they began to.
  AwaitedEnds awaited_;
  std::vector<Pair> pairs_;
};

}  // namespace serialab::interpreter
