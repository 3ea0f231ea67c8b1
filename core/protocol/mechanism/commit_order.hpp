#pragma once

#include <algorithm>

#include "sim/simulation.hpp"

namespace serialab::protocol {

/// The committed transactions by ascending key, and in commit order where keys are equal.
template <class Key>
std::vector<TxnId> committedBy(const sim::Simulation& sim, Key key) {
  std::vector<std::pair<uint64_t, uint32_t>> keyed;
  for (TxnId txn : sim.commits()) keyed.emplace_back(key(txn), sim[txn].ct);
  std::ranges::sort(keyed);
  std::vector<TxnId> txns;
  for (const auto& [ignored, ct] : keyed) txns.push_back(sim.commits()[ct - 1]);
  return txns;
}

/// A key that goes by `first`, and then by `second`.
inline uint64_t thenBy(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }

}  // namespace serialab::protocol
