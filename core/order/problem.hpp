#pragma once

// The one question behind view serializability, the CV-rules and snapshot isolation: is there an order of the nodes,
// with every required arc forward, in which each read's source is the last writer of its item before the reader?
#include <algorithm>

#include "graph/budget.hpp"
#include "graph/digraph.hpp"
#include "model/evidence.hpp"

namespace serialab::order {

using graph::Arc;
using graph::Node;

/// As a source: the state before every node.
inline constexpr Node initial = graph::noNode;

struct Read {
  Node reader;
  uint32_t item;
  Node source;
};

/// A read that any one of several sources satisfies.
struct OpenRead {
  Node reader;
  uint32_t item;
  uint32_t sourceSet;
};

struct Write {
  Node writer;
  uint32_t item;
};

/// A node reads before it writes, and never from itself.
struct Problem {
  uint32_t itemCount = 0;
  /// For each node: smaller ones are tried first. This never excludes an order.
  std::vector<uint32_t> priority;
  std::vector<Arc> required;
  std::vector<Read> reads;
  std::vector<OpenRead> openReads;
  std::vector<std::vector<Node>> sourceSets;  ///< Each is sorted.
  std::vector<Write> writes;                  ///< No two are equal.

  uint32_t nodeCount() const { return priority.size(); }
  uint64_t size() const { return priority.size() + required.size() + reads.size() + openReads.size() + writes.size(); }
  bool accepts(const OpenRead& read, Node writer) const {
    return std::ranges::binary_search(sourceSets[read.sourceSet], writer);
  }
};

/// An arc that every solution has.
struct Fact {
  enum class Rule : uint8_t { Required, ReadsFrom, ReaderFirst, RivalFirst };
  Arc arc;
  Rule rule;
  uint32_t subject;  ///< The index of the required arc, or of the read.

  /// Of the last two rules: the other writer of the read's item.
  Node rival() const { return rule == Rule::ReaderFirst ? arc.to : arc.from; }
};

using Solution = std::vector<Node>;
using Proof = std::vector<Claim<Fact>>;
/// NoEvidence when the budget ran out.
using Answer = std::variant<NoEvidence, Solution, Proof, Exhausted>;

Answer solve(const Problem& problem, Budget& budget);

}  // namespace serialab::order
