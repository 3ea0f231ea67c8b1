#include "order/learning.hpp"

#include <doctest/doctest.h>

#include "graph/orders.hpp"
#include "order/bounded_width.hpp"
#include "order/inference.hpp"
#include "support/random.hpp"

using namespace serialab;
using namespace serialab::order;
using testing::Random;

namespace {

struct Workload {
  uint32_t nodes;
  uint32_t items;
  uint32_t sessions;  ///< 0 for none.
  uint32_t values;    ///< 0 if each write has its own.
  uint32_t percentStale = 0;
};

/// A serial run in a hidden order. A stale read sees the version before the latest.
Problem hiddenRun(Random& random, Workload load) {
  Problem problem{load.items, std::vector<uint32_t>(load.nodes)};
  std::vector<Node> order;
  for (Node node = 0; node < load.nodes; ++node) order.push_back(node);
  random.shuffle(order);
  problem.sourceSets.resize(load.items * load.values);
  std::vector<std::vector<std::pair<Node, uint32_t>>> versions(load.items, {{initial, 0}});
  std::vector<Node> lastIn(load.sessions, initial);
  for (Node node : order) {
    const Node previous = load.sessions == 0 ? initial : std::exchange(lastIn[random.below(load.sessions)], node);
    if (previous != initial) problem.required.push_back({previous, node});
    for (uint32_t reads = random.below(4); reads > 0; --reads) {
      const uint32_t item = random.below(load.items);
      const bool isStale = versions[item].size() > 1 && random.percent(load.percentStale);
      const auto [source, value] = versions[item].rbegin()[isStale ? 1 : 0];
      if (load.values > 0 && source != initial && random.percent(50)) {
        problem.openReads.push_back({node, item, item * load.values + value});
      } else {
        problem.reads.push_back({node, item, source});
      }
    }
    for (uint32_t writes = random.below(3); writes > 0; --writes) {
      const uint32_t item = random.below(load.items);
      if (versions[item].back().first == node) continue;
      problem.writes.push_back({node, item});
      versions[item].emplace_back(node, random.below(std::max(load.values, 1U)));
      if (load.values > 0) problem.sourceSets[item * load.values + versions[item].back().second].push_back(node);
    }
  }
  for (std::vector<Node>& set : problem.sourceSets) std::ranges::sort(set);
  return problem;
}

bool solves(const Problem& problem, const Answer& answer) {
  const auto* order = std::get_if<Solution>(&answer);
  if (order == nullptr) return false;
  const std::vector<uint32_t> rank = graph::ranksOf(*order);
  REQUIRE(order->size() == problem.nodeCount());
  REQUIRE(std::ranges::all_of(problem.required, [&](Arc arc) { return rank[arc.from] < rank[arc.to]; }));
  REQUIRE(replay(problem, Index(problem), *order).faults() == 0);
  return true;
}

}  // namespace

TEST_CASE("learning alone, the bounded-width search alone and the whole search agree") {
  Random random(5);
  uint32_t solvable = 0;
  constexpr uint32_t rounds = 600;
  for (uint32_t round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Problem problem =
        hiddenRun(random, {random.between(8, 24), random.between(1, 6), random.between(2, 5), random.below(3), 15});
    const Index index(problem);
    const graph::Digraph forced = Inference(problem, index).graph();
    Budget budget(1'000'000'000);
    const bool expected = solves(problem, searchBoundedWidth(problem, index, forced, budget));
    solvable += expected ? 1 : 0;
    REQUIRE(solves(problem, solve(problem, budget)) == expected);
    REQUIRE_FALSE(budget.exhausted());

    // In small instalments, to see that it goes on from where it stopped.
    const Versions versions(problem);
    const Solution start = *graph::topologicalOrder(forced);
    Learning learning(problem, index, versions, forced, start, replay(problem, index, start));
    Answer learned;
    while (std::holds_alternative<NoEvidence>(learned)) learned = learning.run(budget = Budget(2000));
    REQUIRE(solves(problem, learned) == expected);
  }
  CHECK(solvable > rounds / 5);
  CHECK(solvable < rounds * 4 / 5);
}

TEST_CASE("the search finds a hidden order without sessions, with repeated values, and on one hot item") {
  Random random(6);
  for (Workload load :
       {Workload{600, 300, 0, 0}, Workload{600, 200, 8, 6}, Workload{3000, 1, 0, 0}, Workload{100, 4, 3, 2}}) {
    CAPTURE(load.items);
    const Problem problem = hiddenRun(random, load);
    Budget budget(200'000'000);
    CHECK(solves(problem, solve(problem, budget)));
  }
}
