#include "order/inference.hpp"

#include "graph/orders.hpp"

namespace serialab::order {
namespace {

constexpr uint64_t workPerChain = 4;
constexpr uint64_t workPerFact = 16;

}  // namespace

Inference::Inference(const Problem& problem, const Index& index) : problem_(problem), index_(index) {
  for (uint32_t i = 0; i < problem.required.size(); ++i)
    facts_.push_back({problem.required[i], Fact::Rule::Required, i});
  for (uint32_t i = 0; i < problem.reads.size(); ++i) {
    const Read& read = problem.reads[i];
    if (read.source != initial) facts_.push_back({{read.source, read.reader}, Fact::Rule::ReadsFrom, i});
  }
}

graph::Digraph Inference::graph() const {
  std::vector<Arc> arcs;
  arcs.reserve(facts_.size());
  for (const Fact& fact : facts_) arcs.push_back(fact.arc);
  return {problem_.nodeCount(), std::move(arcs)};
}

Outcome Inference::saturate(Budget& budget) {
  while (true) {
    const graph::Digraph known = graph();
    std::optional<Solution> order = graph::topologicalOrder(known, problem_.priority);
    if (!order) return {Outcome::Kind::Cyclic};
    const auto [misreads, openReadsHold] = replay(*order);
    if (misreads.empty() && openReadsHold) return {Outcome::Kind::Solved, std::move(*order)};

    if (!budget.spend(4 * (known.size() + facts_.size()) + problem_.reads.size())) return {Outcome::Kind::OutOfBudget};
    if (chains_.empty()) {
      Budget fewPasses(8 * (known.size() + facts_.size()));
      chains_ = graph::chainCover(known, fewPasses).chains;
    }
    const auto reachability = graph::Reachability::of(known, *order, chains_, budget);
    if (!reachability) return {Outcome::Kind::OutOfBudget};
    Rivals rivals(index_.writersOf, problem_.itemCount, *order, *reachability);
    deriveRound(misreads, *reachability, rivals, budget);
    if (facts_.size() > known.arcs().size()) continue;
    if (budget.exhausted()) return {Outcome::Kind::OutOfBudget};
    return {Outcome::Kind::Stuck, {}, misreads.empty() ? std::nullopt : std::optional(misreads.front())};
  }
}

Inference::Replay Inference::replay(const Solution& order) const {
  Replay result;
  std::vector<Node> lastWriter(problem_.itemCount, initial);
  for (Node node : order) {
    for (uint32_t i : index_.readsBy[node]) {
      const Node seen = lastWriter[problem_.reads[i].item];
      if (seen != problem_.reads[i].source) result.misreads.push_back({i, seen});
    }
    for (uint32_t i : index_.openReadsBy[node]) {
      const OpenRead& read = problem_.openReads[i];
      result.openReadsHold &= std::ranges::binary_search(read.sources, lastWriter[read.item]);
    }
    for (uint32_t i : index_.writesBy[node]) lastWriter[problem_.writes[i].item] = node;
  }
  return result;
}

// With many unordered writers a whole round is quadratic. So the reads that are in trouble go first, and a round that
// has found something ends early: what it found may be all that is needed.
void Inference::deriveRound(const std::vector<Misread>& misreads, const graph::Reachability& known, Rivals& rivals,
                            Budget& budget) {
  const size_t before = facts_.size();
  const uint64_t enough = 10'000 + 64 * (problem_.reads.size() + problem_.writes.size());
  uint64_t work = 0;
  const auto visit = [&](uint32_t read) {
    const uint64_t cost = derive(read, known, rivals);
    work += cost;
    return budget.spend(cost) && (work < enough || facts_.size() == before);
  };
  std::vector<bool> visited(problem_.reads.size());
  for (Misread misread : misreads) {
    visited[misread.read] = true;
    if (!visit(misread.read)) return;
  }
  for (uint32_t read = 0; read < problem_.reads.size(); ++read) {
    if (!visited[read] && !visit(read)) return;
  }
}

uint64_t Inference::derive(uint32_t read, const graph::Reachability& known, Rivals& rivals) {
  const auto [reader, item, source] = problem_.reads[read];
  const size_t before = facts_.size();
  const auto add = [&](Node from, Node to, Fact::Rule rule) {
    if (from != to && !known.reaches(from, to)) facts_.push_back({{from, to}, rule, read});
  };
  const std::vector<Rivals::Chain>& chains = rivals.chainsOf(item);
  for (const Rivals::Chain& chain : chains) {
    const size_t first = source == initial ? 0 : rivals.firstAfter(chain, source);
    if (first < chain.size()) add(reader, chain[first], Fact::Rule::ReaderFirst);
    // A rival that is also after the source has just closed a cycle, and needs no second fact.
    const size_t count = source == initial ? 0 : rivals.countBefore(chain, reader);
    if (count > 0 && count <= first) add(chain[count - 1], source, Fact::Rule::RivalFirst);
  }
  return 1 + workPerChain * chains.size() + workPerFact * (facts_.size() - before);
}

}  // namespace serialab::order
