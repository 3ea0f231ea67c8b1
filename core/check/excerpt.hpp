#pragma once

#include "model/history.hpp"

namespace serialab::check {

/// Part of a recorded history. It asks no more of an order than the whole does, so a level that it violates is
/// violated by the whole.
struct Excerpt {
  History history;
  /// Each step's id in the whole, ascending.
  IdVector<StepId, StepId> origin;
};

/// Keeps the chosen reads and writes, except reads that may have seen a write that is not chosen, and the ends of their
/// transactions.
Excerpt excerptOf(const History& whole, IdVector<StepId, uint8_t> isChosen);

}  // namespace serialab::check
