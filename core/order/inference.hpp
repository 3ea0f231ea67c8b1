#pragma once

#include "order/index.hpp"
#include "order/writer_chains.hpp"

namespace serialab::order {

struct Saturation {
  enum class Kind : uint8_t { Solved, Cyclic, Stuck, OutOfBudget };
  Kind kind;
  Solution order;
  /// When stuck: a choice that the facts leave open, unless only open reads are unsatisfied.
  std::optional<Misread> choice;
};

/// The facts that every solution has. The V-rule leaves a rival two places, before the source or after the reader;
/// when the facts so far rule out one, the other is a new fact.
class Inference {
 public:
  Inference(const Problem& problem, const Index& index);

  /// Derives facts until their most likely order is a solution, they form a cycle, or little is to be gained: a round
  /// finds no more than `few` facts, or leaves half as many reads wrong, or several rounds each mend fewer than that.
  Saturation saturate(Budget& budget, uint64_t few = 0);

  const std::vector<ForcedArc>& facts() const { return facts_; }
  /// Its arcs are the facts, index for index.
  graph::Digraph graph() const { return withFacts({}, 0); }
  /// It has the same paths as `graph`, and far fewer arcs.
  graph::Digraph skeleton() const { return withFacts(reduction_, reducedFacts_); }
  const VersionIndex& versions();
  void assume(ForcedArc fact) { facts_.push_back(fact); }
  void keepFirst(size_t count);

 private:
  graph::Digraph withFacts(std::span<const Arc> first, size_t from) const;
  /// False if the reachability is too much to work out.
  bool deriveRound(const graph::Digraph& known, const Solution& order, const Replay& faults, Budget& budget);

  const Problem& problem_;
  const Index& index_;
  std::optional<VersionIndex> versions_;
  std::vector<ForcedArc> facts_;
  /// The transitive reduction of the first `reducedFacts_` facts.
  std::vector<Arc> reduction_;
  size_t reducedFacts_ = 0;
  /// The items about which there may be more to learn.
  std::vector<uint32_t> unsettled_;
  /// Made from facts that are never taken back, so they stay chains.
  std::vector<std::vector<Node>> chains_;
};

}  // namespace serialab::order
