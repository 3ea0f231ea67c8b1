#include "graph/cycles.hpp"

#include <algorithm>

namespace serialab::graph {

// Tarjan's algorithm, with its own stack.
std::vector<uint32_t> strongComponents(const Digraph& graph) {
  struct Frame {
    Node node;
    uint32_t number;
    uint32_t nextOut;
  };
  std::vector<uint32_t> component(graph.size(), noNode);
  std::vector<uint32_t> lowest(graph.size(), noNode);
  std::vector<Node> open;
  std::vector<Frame> frames;
  uint32_t numbered = 0;
  uint32_t components = 0;
  const auto enter = [&](Node node) {
    lowest[node] = numbered;
    frames.push_back({node, numbered++, 0});
    open.push_back(node);
  };
  for (Node root = 0; root < graph.size(); ++root) {
    if (lowest[root] == noNode) enter(root);
    while (!frames.empty()) {
      auto& [node, number, nextOut] = frames.back();
      if (nextOut < graph.out(node).size()) {
        const Node next = graph.out(node)[nextOut].to;
        if (lowest[next] == noNode) {
          enter(next);
          continue;
        }
        if (component[next] == noNode) lowest[node] = std::min(lowest[node], lowest[next]);
        ++nextOut;
        continue;
      }
      if (lowest[node] == number) {
        for (; component[node] == noNode; open.pop_back()) component[open.back()] = components;
        ++components;
      }
      frames.pop_back();
    }
  }
  return component;
}

Path PathFinder::takePath(Node from, Node to) {
  Path path;
  if (arrivedBy_[to] != noNode) {
    for (Node node = to; path.empty() || node != from; node = graph_.arcs()[path.back()].from) {
      path.push_back(arrivedBy_[node]);
    }
    std::ranges::reverse(path);
  }
  for (Node node : queue_) arrivedBy_[node] = noNode;
  return path;
}

Path shortestCycle(const Digraph& graph, Budget& budget) {
  const std::vector<uint32_t> component = strongComponents(graph);
  PathFinder finder(graph);
  Path best;
  for (Node start = 0; start < graph.size() && (best.empty() || !budget.exhausted()); ++start) {
    // Cycles through smaller nodes have been tried, so those nodes need not be visited again.
    Path cycle = finder.find(start, start, budget, [&](Digraph::Out out, uint32_t length) {
      return out.to >= start && component[out.to] == component[start] && (best.empty() || length < best.size());
    });
    if (!cycle.empty()) best = std::move(cycle);
  }
  return best;
}

}  // namespace serialab::graph
