#pragma once

#include "protocol/registry.hpp"

namespace serialab::explore {

/// Random transactions, run by clients that each send a step only when their last one has returned.
struct Workload {
  uint32_t txns = 500;
  /// Reads and writes in each transaction.
  uint32_t steps = 4;
  uint32_t items = 100;
  /// The item of rank k is chosen in proportion to 1 / k^skew (Zipf's law).
  double skew = 0.6;
  /// The share of the steps that are reads.
  double reads = 0.5;
  /// The number of clients.
  uint32_t concurrency = 8;
  uint32_t seed = 1;
};

/// Every attempt is a commit or an abort.
struct Rates {
  uint32_t commits = 0;
  uint32_t aborts = 0;
  /// The steps that had to wait.
  uint32_t waits = 0;
};

/// The workload's transactions, one after another.
Program transactionsOf(const Workload& workload);

Rates measure(const Workload& workload, const Program& transactions, const protocol::Setup& setup);

}  // namespace serialab::explore
