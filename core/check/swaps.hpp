#pragma once

#include "check/schedule.hpp"

namespace serialab::check {

struct Swaps {
  std::vector<uint32_t> start;  ///< The positions of the counted transactions' steps.
  std::vector<uint32_t> at;     ///< Each exchanges the steps at this index and the next.
};

/// The fewest swaps of neighbours that reach this conflict-equivalent serial order. Quadratic.
Swaps swapsToSerial(const Schedule& schedule, std::span<const TxnId> order);

}  // namespace serialab::check
