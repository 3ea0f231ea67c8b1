#pragma once

#include "graph/budget.hpp"
#include "graph/digraph.hpp"

namespace serialab::graph {

struct ChainCover {
  /// Every node is in one chain, and has a path to the next node of its chain.
  std::vector<std::vector<Node>> chains;
  /// As many nodes as there are chains, with no path between any two, so no cover is smaller (Dilworth).
  /// Empty if the budget ran out first.
  std::vector<Node> antichain;
};

/// Covers an acyclic graph with as few chains as the budget allows.
ChainCover chainCover(const Digraph& graph, Budget& budget);

/// A cover that is good enough for reachability, in linear time.
std::vector<std::vector<Node>> fewChains(const Digraph& graph);

}  // namespace serialab::graph
