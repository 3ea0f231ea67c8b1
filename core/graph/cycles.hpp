#pragma once

#include <optional>

#include "graph/budget.hpp"
#include "graph/digraph.hpp"

namespace serialab::graph {

using Path = std::vector<ArcIndex>;

/// For each node, a number that it shares with exactly the nodes on a cycle with it. Arcs never lead to a larger one.
std::vector<uint32_t> strongComponents(const Digraph& graph);

/// Breadth-first searches that each cost only what they visit.
class PathFinder {
 public:
  explicit PathFinder(const Digraph& graph) : graph_(graph), arrivedBy_(graph.size(), noNode) {}

  /// A shortest path of one or more arcs, or an empty one if there is none. `usable(out, length)` says whether an
  /// arc may be the path's length-th. The budget is charged, but does not stop a search.
  template <class Usable>
  Path find(Node from, Node to, Budget& budget, Usable usable) {
    queue_.assign(1, from);
    uint32_t length = 1;
    for (size_t at = 0, levelEnd = 1; at < queue_.size() && arrivedBy_[to] == noNode; ++at) {
      if (at == levelEnd) {
        levelEnd = queue_.size();
        ++length;
      }
      budget.spend(1 + graph_.out(queue_[at]).size());
      for (const Digraph::Out out : graph_.out(queue_[at])) {
        if (arrivedBy_[out.to] != noNode || !usable(out, length)) continue;
        arrivedBy_[out.to] = out.arc;
        queue_.push_back(out.to);
      }
    }
    return takePath(from, to);
  }

 private:
  Path takePath(Node from, Node to);

  const Digraph& graph_;
  std::vector<ArcIndex> arrivedBy_;
  std::vector<Node> queue_;
};

/// A cycle, or an empty path if there is none. It is a shortest one unless the budget runs out.
Path shortestCycle(const Digraph& graph, Budget& budget);

}  // namespace serialab::graph
