#pragma once

#include "analysis/recorded.hpp"

namespace serialab::analysis {

/// Where a recorded history stops being strictly serializable: the first transaction to commit whose reads, with those
/// of all that commit before it, fit no order.
struct EarliestFault {
  TxnId txn;
  /// Of `strict-serializable`, if none of the known cores ends with that transaction.
  std::optional<ViolatingCore> core;
};

/// Nothing if no known core has a committed read, or if the first fault is hard to find or has no small core.
std::optional<EarliestFault> earliestFault(const check::Schedule& recorded, std::span<const ViolatingCore> known);

}  // namespace serialab::analysis
