#pragma once

#include <optional>

#include "graph/chains.hpp"

namespace serialab::graph {

/// Which nodes of an acyclic graph have a path to which, each answer in constant time.
///
/// A node's row has a counter for each long chain, saying how much of the chain reaches it, and a bit for each node
/// of the short chains. So a narrow graph takes linear space, and a wide one a bit a pair.
class Reachability {
 public:
  /// Nothing if the budget or the limit on memory is too small. `order` is topological.
  /// A node that is in none of the chains is taken to reach nothing.
  static std::optional<Reachability> of(const Digraph& graph, std::span<const Node> order,
                                        std::span<const std::vector<Node>> chains, Budget& budget);
  /// How many of the first chains can be taken at a time, well within the limit on memory.
  static size_t chainsThatFit(const Digraph& graph, std::span<const std::vector<Node>> chains);

  /// By a path of one or more arcs.
  bool reaches(Node from, Node to) const {
    const auto [word, mark] = slots_[from];
    const uint32_t found = rows_[size_t{to} * rowSize_ + word];
    return word < counters_ ? found >= mark : (found & mark) != 0;
  }

  /// The transitive reduction: the arcs, each once, that no longer path implies.
  const std::vector<Arc>& reduction() const { return reduction_; }

 private:
  struct Slot {
    uint32_t word;
    uint32_t mark;
  };

  void inherit(Node from, Node to);

  std::vector<Slot> slots_;
  std::vector<uint32_t> rows_;
  std::vector<Arc> reduction_;
  uint32_t counters_ = 0;
  uint32_t rowSize_ = 0;
};

}  // namespace serialab::graph
