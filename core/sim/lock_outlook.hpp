#pragma once

// What the program alone tells of the waits of a protocol that takes the plan's locks on demand. In
//
//     contains R: x, y
//     T1: w(x) w(y) commit      T2: r(R) commit      T3: r(y) commit
//
// w1(x) may wait for T2, at its IX lock on R. Having that, w1(y) may wait only for T3, and is woken with its X lock.
#include "sim/plan.hpp"

namespace serialab::sim {

/// For a plan with no unlocks, so that a lock lasts as long as its transaction needs it.
class LockOutlook {
 public:
  LockOutlook(const Plan& plan, OpId op);

  /// False only if the step and its lock requests are sure never to wait for that transaction.
  bool mayWaitFor(TxnId other) const;
  /// Whether the lock of this access, an earlier one or the step's first, is sure to be granted when the step is woken.
  bool isGrantedWhenWoken(AccessId access) const;

 private:
  bool mayBeBlocked(LockNeed need, TxnId other) const;

  const Plan& plan_;
  OpId op_;
  std::vector<LockNeed> lacking_;  ///< What it may have to ask for, in order.
};

}  // namespace serialab::sim
