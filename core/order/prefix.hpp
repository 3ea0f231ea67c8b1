#pragma once

#include <bit>

#include "order/index.hpp"

namespace serialab::order {

/// The beginning of an order, in which every read is right, as it grows and shrinks. It knows what each item holds by
/// its value, which is a set of sources that some open read accepts. Where such sets overlap, a version has several.
class Prefix {
 public:
  /// The arguments must outlive this. `byUrgency` has every node.
  Prefix(const Problem& problem, const Index& index, const graph::Digraph& forced, std::vector<Node> byUrgency);

  const Solution& order() const { return order_; }
  /// Whether it is not placed, and its predecessors are.
  bool isReady(Node node) const { return (ready_[urgency_[node] / 64] >> urgency_[node] % 64 & 1) != 0; }
  bool isSatisfied(const OpenRead& read) const;
  /// Of a ready node: its reads are right, and it replaces nothing that some other read cannot do without.
  bool canPlace(Node node) const;
  /// A writer that nothing has to follow, such as one that timed out.
  bool isSpare(Node node) const { return forced_.out(node).empty() && !index_.writesBy[node].empty(); }
  std::span<const uint32_t> valuesOf(uint32_t write) const { return valuesOf_[write]; }
  /// A hash of the values that the node writes.
  uint64_t effectOf(Node node) const;
  /// A hash of what the items hold, and of which nodes are placed, other than the spare ones.
  uint64_t hash() const { return hash_; }
  uint32_t sparesUsed() const { return sparesUsed_; }

  void place(Node node);
  void takeBack();

  /// From the most urgent on, until `visit` returns false. It may place the node, and may then miss some. Returns how
  /// many words of bits were looked at.
  size_t forEachReady(auto visit) {
    while (firstWord_ < ready_.size() && ready_[firstWord_] == 0) ++firstWord_;
    const size_t first = firstWord_;
    size_t word = first;
    for (size_t left = readyCount_; left > 0 && word < ready_.size(); ++word) {
      for (uint64_t bits = ready_[word]; bits != 0 && left > 0; bits &= bits - 1)
        left = visit(byUrgency_[64 * word + std::countr_zero(bits)]) ? left - 1 : 0;
    }
    return word - first;
  }

 private:
  struct Value {
    uint32_t readersLeft = 0;
    uint32_t writersLeft = 0;
  };

  void findValues();
  void toggleReady(Node node);
  /// What placing a node and taking it back have in common. `change` is 1 or -1.
  void count(Node node, int change);

  const Problem& problem_;
  const Index& index_;
  const graph::Digraph& forced_;
  VersionIndex versions_{problem_};
  std::vector<Node> byUrgency_;
  std::vector<uint32_t> urgency_;
  Groups<uint32_t, uint32_t> valuesOf_;  ///< By version.
  std::vector<uint64_t> hashes_;         ///< Of each version's values.

  Solution order_;
  std::vector<uint32_t> waiting_;  ///< Predecessors not yet placed.
  std::vector<uint64_t> ready_;    ///< A bit for each node, by urgency.
  size_t firstWord_ = 0;           ///< None before it has a bit.
  size_t readyCount_ = 0;
  std::vector<Value> values_;
  std::vector<uint32_t> latest_;         ///< Each item's version.
  std::vector<uint32_t> replaced_;       ///< For each write that is placed, the version before it.
  std::vector<uint32_t> readersToCome_;  ///< By version, of the reads that are not open.
  uint64_t hash_ = 0;
  uint32_t sparesUsed_ = 0;
};

}  // namespace serialab::order
