#include "sim/protocol.hpp"

#include "graph/cycles.hpp"
#include "graph/orders.hpp"
#include "sim/simulation.hpp"

namespace serialab::sim {

Order Order::total(std::vector<TxnId> txns) {
  Order order{.linear = std::move(txns)};
  for (size_t at = 1; at < order.linear.size(); ++at) order.pairs.push_back({order.linear[at - 1], order.linear[at]});
  return order;
}

void Order::linearize(uint32_t txnCount) {
  std::vector<graph::Node> nodes(txnCount);
  for (graph::Node node = 0; node < linear.size(); ++node) nodes[indexOf(linear[node])] = node;
  std::vector<graph::Arc> arcs;
  for (const auto [first, second] : pairs) arcs.push_back({nodes[indexOf(first)], nodes[indexOf(second)]});
  const graph::Digraph graph(linear.size(), std::move(arcs));
  if (const auto sorted = graph::topologicalOrder(graph)) {
    const std::vector<TxnId> txns = std::exchange(linear, {});
    for (graph::Node node : *sorted) linear.push_back(txns[node]);
    return;
  }
  Budget budget(100'000);
  for (graph::ArcIndex arc : graph::shortestCycle(graph, budget)) cycle.push_back(pairs[arc].before);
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
