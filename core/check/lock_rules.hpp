#pragma once

#include "check/schedule.hpp"

namespace serialab::check {

enum class LockRule : uint8_t { WellFormed, Legal, TwoPhase, Strict, Rigorous };

/// A verdict on the history's own lock steps. `lock` and `other` index those.
struct LockFinding {
  enum class Fault : uint8_t {
    None,
    Unprotected,   ///< `step` lacks the lock that it needs.
    NotHeld,       ///< `lock` releases what its transaction does not hold.
    Incompatible,  ///< `lock` is taken while `other` is held.
    AfterRelease,  ///< `lock` is taken after the release `other`.
    BeforeEnd,     ///< `lock` releases before its transaction's end.
  };
  LockRule rule;
  Verdict verdict = Verdict::Holds;
  Fault fault = Fault::None;
  uint32_t lock = none;
  uint32_t other = none;
  StepId step = noStep;
};

/// One finding for each rule. A lock that no step releases is held to the end of its transaction.
std::vector<LockFinding> judgeLocks(const Schedule& schedule);

}  // namespace serialab::check
