#pragma once

#include "order/index.hpp"
#include "order/rivals.hpp"

namespace serialab::order {

/// A read that sees another writer than its source when the nodes run in some order.
struct Misread {
  uint32_t read;
  Node rival;
};

struct Outcome {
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

  /// Derives facts until their most likely order is a solution, they form a cycle, or nothing more follows.
  Outcome saturate(Budget& budget);

  const std::vector<Fact>& facts() const { return facts_; }
  /// Its arcs are the facts, index for index.
  graph::Digraph graph() const;
  void assume(Fact fact) { facts_.push_back(fact); }
  void keepFirst(size_t count) { facts_.resize(count); }

 private:
  struct Replay {
    std::vector<Misread> misreads;
    bool openReadsHold = true;
  };

  Replay replay(const Solution& order) const;
  void deriveRound(const std::vector<Misread>& misreads, const graph::Reachability& known, Rivals& rivals,
                   Budget& budget);
  uint64_t derive(uint32_t read, const graph::Reachability& known, Rivals& rivals);

  const Problem& problem_;
  const Index& index_;
  std::vector<Fact> facts_;
  /// Made from facts that are never taken back, so they stay chains.
  std::vector<std::vector<Node>> chains_;
};

}  // namespace serialab::order
