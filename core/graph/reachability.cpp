#include "graph/reachability.hpp"

#include <algorithm>

#include "graph/orders.hpp"

namespace serialab::graph {
namespace {

constexpr uint32_t wordBits = 32;
constexpr uint64_t mostWords = 32 << 20;
constexpr uint64_t wordsPerUnitOfWork = 16;

}  // namespace

std::optional<Reachability> Reachability::of(const Digraph& graph, std::span<const Node> order,
                                             const std::vector<std::vector<Node>>& chains, Budget& budget) {
  Reachability result;
  result.slots_.resize(graph.size());
  result.counters_ = std::ranges::count_if(chains, [](const auto& chain) { return chain.size() >= wordBits; });
  uint32_t counter = 0;
  uint32_t bits = 0;
  for (const std::vector<Node>& chain : chains) {
    if (chain.size() >= wordBits) {
      for (uint32_t i = 0; i < chain.size(); ++i) result.slots_[chain[i]] = {counter, i + 1};
      ++counter;
      continue;
    }
    for (Node node : chain) {
      result.slots_[node] = {result.counters_ + bits / wordBits, 1U << bits % wordBits};
      ++bits;
    }
  }
  result.rowSize_ = result.counters_ + (bits + wordBits - 1) / wordBits;

  const uint64_t words = uint64_t{graph.size()} * result.rowSize_;
  const uint64_t work = (graph.size() + graph.arcs().size()) * (1 + result.rowSize_ / wordsPerUnitOfWork);
  if (words > mostWords || work > budget.left()) return std::nullopt;
  budget.spend(work);
  result.rows_.resize(words);
  for (Node from : order) {
    for (auto [to, arc] : graph.out(from)) result.inherit(from, to);
  }
  return result;
}

void Reachability::inherit(Node from, Node to) {
  const uint32_t* __restrict source = &rows_[size_t{from} * rowSize_];
  uint32_t* __restrict target = &rows_[size_t{to} * rowSize_];
  for (uint32_t i = 0; i < counters_; ++i) target[i] = std::max(target[i], source[i]);
  for (uint32_t i = counters_; i < rowSize_; ++i) target[i] |= source[i];
  const auto [word, mark] = slots_[from];
  target[word] = word < counters_ ? std::max(target[word], mark) : target[word] | mark;
}

std::vector<Arc> transitiveReduction(const Digraph& graph, std::span<const Node> order,
                                     const Reachability& reachability) {
  const std::vector<uint32_t> rank = ranksOf(order);
  std::vector<Arc> kept;
  std::vector<Node> successors;
  for (Node from = 0; from < graph.size(); ++from) {
    successors.clear();
    for (auto [to, arc] : graph.out(from)) successors.push_back(to);
    std::ranges::sort(successors, {}, [&](Node node) { return rank[node]; });
    const size_t first = kept.size();
    for (Node to : successors) {
      const auto implies = [&](Arc arc) { return arc.to == to || reachability.reaches(arc.to, to); };
      if (std::ranges::none_of(std::span(kept).subspan(first), implies)) kept.push_back({from, to});
    }
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace serialab::graph
