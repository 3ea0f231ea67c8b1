#include "check/swaps.hpp"

namespace serialab::check {

// An insertion sort swaps only steps whose transactions are out of order, and such steps cannot conflict.
Swaps swapsToSerial(const Schedule& schedule, std::span<const TxnId> order) {
  IdVector<TxnId, uint32_t> rank(schedule.history.txnCount());
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  Swaps swaps;
  std::vector<uint32_t> ranks;
  for (const Step& step : schedule.history.steps) {
    if (!schedule.counted.has[step.txn] || (!swaps.start.empty() && swaps.start.back() == step.position)) continue;
    swaps.start.push_back(step.position);
    ranks.push_back(rank[step.txn]);
    for (uint32_t at = ranks.size() - 1; at > 0 && ranks[at - 1] > ranks[at]; --at) {
      std::swap(ranks[at - 1], ranks[at]);
      swaps.at.push_back(at - 1);
    }
  }
  return swaps;
}

}  // namespace serialab::check
