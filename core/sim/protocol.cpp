#include "sim/protocol.hpp"

#include "sim/simulation.hpp"

namespace serialab::sim {

Order Order::total(std::vector<TxnId> txns) {
  Order order{.linear = std::move(txns)};
  for (size_t at = 1; at < order.linear.size(); ++at) order.pairs.push_back({order.linear[at - 1], order.linear[at]});
  return order;
}

Decision Protocol::admitStep(Simulation& sim, OpId op) {
  const Op& step = sim.plan()[op];
  for (uint32_t& done = sim.progress(step.txn); done < step.accesses.size(); ++done) {
    if (admit(sim, after(step.accesses.first, done)) == Decision::Stop) return Decision::Stop;
  }
  return Decision::Proceed;
}

UseId Protocol::readAfterWrite(Simulation& sim, AccessId access) { return sim.plan()[access].use; }

}  // namespace serialab::sim
