#include "graph/reachability.hpp"

#include <algorithm>

namespace serialab::graph {
namespace {

constexpr uint32_t wordBits = 32;
constexpr uint64_t mostWords = 32 << 20;
constexpr uint64_t wordsPerUnitOfWork = 16;
/// Rows are merged a whole vector register at a time.
constexpr uint32_t lanes = 4;

uint32_t padded(uint32_t words) { return (words + lanes - 1) / lanes * lanes; }

/// The arcs, grouped by the node that they enter in the given order, and within a group latest origin first.
std::vector<Arc> byTarget(const Digraph& graph, std::span<const Node> order) {
  std::vector<uint32_t> ends = graph.inDegrees();
  uint32_t total = 0;
  for (Node node : order) ends[node] = total += ends[node];
  std::vector<Arc> arcs(total);
  for (Node from : order) {
    for (auto [to, arc] : graph.out(from)) arcs[--ends[to]] = {from, to};
  }
  return arcs;
}

}  // namespace

std::optional<Reachability> Reachability::of(const Digraph& graph, std::span<const Node> order,
                                             std::span<const std::vector<Node>> chains, Budget& budget) {
  Reachability result;
  result.counters_ = padded(std::ranges::count_if(chains, [](const auto& chain) { return chain.size() >= wordBits; }));
  result.slots_.assign(graph.size(), {result.counters_, 0});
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
  result.rowSize_ = result.counters_ + padded((bits + wordBits - 1) / wordBits);

  const uint64_t words = uint64_t{graph.size()} * result.rowSize_;
  const uint64_t work = (graph.size() + graph.arcs().size()) * (1 + result.rowSize_ / wordsPerUnitOfWork);
  if (words > mostWords || work > budget.left()) return std::nullopt;
  budget.spend(work);
  result.rows_.resize(words + 1);
  result.reduction_ = byTarget(graph, order);
  size_t kept = 0;
  for (Arc arc : result.reduction_) {
    if (result.reaches(arc.from, arc.to)) continue;
    result.inherit(arc.from, arc.to);
    result.reduction_[kept++] = arc;
  }
  result.reduction_.resize(kept);
  return result;
}

size_t Reachability::chainsThatFit(const Digraph& graph, std::span<const std::vector<Node>> chains) {
  uint64_t bits = 2 * lanes * wordBits;
  size_t count = 0;
  for (; count < chains.size(); ++count) {
    bits += std::min<size_t>(chains[count].size(), wordBits);
    if (count > 0 && bits / wordBits * graph.size() > mostWords / 2) break;
  }
  return count;
}

void Reachability::inherit(Node from, Node to) {
  using Lanes = uint32_t __attribute__((vector_size(4 * lanes), aligned(4), may_alias));
  uint32_t* row = &rows_[size_t{to} * rowSize_];
  const auto* source = reinterpret_cast<const Lanes*>(&rows_[size_t{from} * rowSize_]);
  auto* target = reinterpret_cast<Lanes*>(row);
  const uint32_t firstBits = counters_ / lanes;
  const uint32_t size = rowSize_ / lanes;
  for (uint32_t i = 0; i < firstBits; ++i) target[i] = target[i] > source[i] ? target[i] : source[i];
  for (uint32_t i = firstBits; i < size; ++i) target[i] |= source[i];
  const auto [word, mark] = slots_[from];
  row[word] = word < counters_ ? std::max(row[word], mark) : row[word] | mark;
}

}  // namespace serialab::graph
