#pragma once

// Each property is a function from a Schedule to a Finding: a verdict with its evidence. In r1(x) w2(x) w1(x) w3(x),
//
//     csr  is violated     by the cycle T1 → T2 → T1: r1(x) precedes w2(x), which precedes w1(x)
//     vsr  holds           by the order T1 T2 T3, in which r1(x) and the final write are as they were
//
// Some properties are a cycle test (precedences.hpp), and some a search (polygraph.hpp). Read classes.hpp next, and
// then levels.hpp.
#include "graph/budget.hpp"
#include "model/conventions.hpp"
#include "model/evidence.hpp"
#include "model/groups.hpp"
#include "order/statistics.hpp"

namespace serialab::check {

enum class TxnStatus : uint8_t { Unfinished, Committed, Aborted };

/// The transactions that a property looks at, and what their reads see.
struct Scope {
  IdVector<TxnId, bool> has;
  IdVector<StepId, StepId> source;
};

/// How hard to try, and where to record what the searches did. A schedule searched in place of another shares it.
struct Effort {
  std::optional<uint64_t> budget;  ///< In place of the usual one.
  order::Statistics* statistics = nullptr;
  bool limitsShrinking = false;  ///< Whether shrinking a violating core gets no more than the budget either.
};

/// A history under some conventions, with the indexes that the properties share. All of it takes linear time.
struct Schedule {
  struct Txn {
    StepId first = noStep;
    StepId last = noStep;
    TxnStatus status = TxnStatus::Unfinished;
    /// It begins just before this step: its first, or the one after its start mark.
    StepId begin = noStep;
    /// Smaller for one that begins earlier.
    uint32_t arrival = none;
  };
  /// The other steps of a step's transaction on the same item.
  struct Own {
    StepId firstAccess = noStep;
    StepId earlierWrite = noStep;  ///< The latest one before this step.
    StepId lastWrite = noStep;
    StepId lastAccess = noStep;
  };

  Schedule(const History& history, Conventions conventions, Effort effort = {});

  const Step& operator[](StepId step) const { return history.steps[step]; }
  IdRange<StepId> steps() const { return history.steps.ids(); }
  bool aborts(TxnId txn) const { return txns[txn].status == TxnStatus::Aborted; }
  bool isLastWrite(StepId step) const { return own[step].lastWrite == step; }
  bool isOfPredicate(StepId step) const {
    return history.names.items[history.steps[step].item].kind == ItemKind::Membership;
  }
  /// Whether some commit is missing and may go in more than one place.
  bool hasOpenEnds() const { return earliestEnds != latestEnds; }
  /// The schedule with only these transactions, so that each read sees the latest of their writes.
  Scope projectOn(IdVector<TxnId, bool> kept) const;
  std::vector<TxnId> txnsIn(const Scope& scope) const;
  /// The priority that orders transactions by their beginnings, or those of a recording by their ids.
  std::vector<uint32_t> arrivalPriority() const;
  /// What one property or other optional result may spend. Every allowance that can end in `unknown` comes from here.
  Budget budget() const;

  const History& history;
  Conventions conventions;
  Effort effort;
  IdVector<TxnId, Txn> txns;
  IdVector<StepId, Own> own;
  Groups<TxnId, StepId> stepsBy;
  Groups<ItemId, StepId> stepsOn;  ///< A recording has these only if it has lists.
  /// With each missing commit as early, and as late, as the convention lets it be.
  Ends earliestEnds;
  Ends latestEnds;
  /// For the levels and anomalies: those that do not abort, reading what they really read.
  Scope survivors;
  /// For the serializability classes, which do not apply to a recording.
  Scope counted;
  /// A read that does not see the latest write not yet undone. It makes the history multiversion.
  StepId staleRead = noStep;
};

}  // namespace serialab::check
