#include "order/prefix.hpp"

#include <ankerl/unordered_dense.h>

#include "graph/orders.hpp"

namespace serialab::order {
namespace {

enum class Hashed : uint32_t { Node = 1, Value };

uint64_t hashOf(Hashed kind, uint32_t number) {
  return ankerl::unordered_dense::hash<uint64_t>{}(pairKey(kind, number));
}

}  // namespace

Prefix::Prefix(const Problem& problem, const Index& index, const graph::Digraph& forced, std::vector<Node> byUrgency)
    : problem_(problem),
      index_(index),
      forced_(forced),
      byUrgency_(std::move(byUrgency)),
      urgency_(graph::ranksOf(byUrgency_)),
      hashes_(versions_.firstInitial + problem.itemCount),
      waiting_(forced.inDegrees()),
      ready_(forced.size() / 64 + 1),
      values_(problem.sourceSets.size()),
      latest_(problem.itemCount),
      replaced_(problem.writes.size()),
      readersToCome_(hashes_.size()) {
  findValues();
  std::iota(latest_.begin(), latest_.end(), versions_.firstInitial);
  for (uint32_t version : versions_.seenBy) ++readersToCome_[version];
  for (Node node = 0; node < forced.size(); ++node) {
    if (waiting_[node] == 0) toggleReady(node);
  }
}

void Prefix::findValues() {
  Groups<uint32_t, uint32_t>::Entries entries;
  for (const OpenRead& read : problem_.openReads) {
    if (values_[read.sourceSet].readersLeft++ > 0) continue;
    const auto isOfItem = [&](uint32_t write) { return problem_.writes[write].item == read.item; };
    for (Node source : problem_.sourceSets[read.sourceSet]) {
      const uint32_t version = source == initial ? versions_.firstInitial + read.item
                                                 : *std::ranges::find_if(index_.writesBy[source], isOfItem);
      entries.emplace_back(version, read.sourceSet);
      hashes_[version] ^= hashOf(Hashed::Value, read.sourceSet);
      if (source != initial) ++values_[read.sourceSet].writersLeft;
    }
  }
  valuesOf_ = {static_cast<uint32_t>(hashes_.size()), entries};
}

bool Prefix::isSatisfied(const OpenRead& read) const {
  return std::ranges::count(valuesOf_[latest_[read.item]], read.sourceSet) > 0;
}

bool Prefix::canPlace(Node node) const {
  const std::span<const uint32_t> reads = index_.openReadsBy[node];
  const auto isLastChanceFor = [&](uint32_t value) {
    const auto isOfValue = [&](uint32_t read) { return problem_.openReads[read].sourceSet == value; };
    return values_[value].writersLeft == 0 &&
           std::cmp_greater(values_[value].readersLeft, std::ranges::count_if(reads, isOfValue));
  };
  return std::ranges::all_of(reads, [&](uint32_t read) { return isSatisfied(problem_.openReads[read]); }) &&
         std::ranges::all_of(index_.writesBy[node], [&](uint32_t write) {
           const uint32_t replaced = latest_[problem_.writes[write].item];
           const auto isOfReplaced = [&](uint32_t read) { return versions_.seenBy[read] == replaced; };
           return std::cmp_equal(readersToCome_[replaced], std::ranges::count_if(index_.readsBy[node], isOfReplaced)) &&
                  std::ranges::none_of(valuesOf_[replaced], isLastChanceFor);
         });
}

uint64_t Prefix::effectOf(Node node) const {
  uint64_t hash = 0;
  for (uint32_t write : index_.writesBy[node]) hash ^= hashes_[write];
  return hash;
}

void Prefix::toggleReady(Node node) {
  ready_[urgency_[node] / 64] ^= uint64_t{1} << urgency_[node] % 64;
  readyCount_ = isReady(node) ? readyCount_ + 1 : readyCount_ - 1;
  firstWord_ = std::min<size_t>(firstWord_, urgency_[node] / 64);
}

void Prefix::count(Node node, int change) {
  toggleReady(node);
  if (isSpare(node)) {
    sparesUsed_ += change;
  } else {
    hash_ ^= hashOf(Hashed::Node, node);
  }
  for (uint32_t read : index_.readsBy[node]) readersToCome_[versions_.seenBy[read]] -= change;
  for (uint32_t read : index_.openReadsBy[node]) values_[problem_.openReads[read].sourceSet].readersLeft -= change;
  for (uint32_t write : index_.writesBy[node]) {
    for (uint32_t value : valuesOf_[write]) values_[value].writersLeft -= change;
    hash_ ^= hashes_[write] ^ hashes_[replaced_[write]];
  }
}

void Prefix::place(Node node) {
  assert(isReady(node) && canPlace(node));
  order_.push_back(node);
  for (uint32_t write : index_.writesBy[node])
    replaced_[write] = std::exchange(latest_[problem_.writes[write].item], write);
  count(node, 1);
  for (auto [next, arc] : forced_.out(node)) {
    if (--waiting_[next] == 0) toggleReady(next);
  }
}

void Prefix::takeBack() {
  const Node node = order_.back();
  order_.pop_back();
  for (uint32_t write : index_.writesBy[node]) latest_[problem_.writes[write].item] = replaced_[write];
  count(node, -1);
  for (auto [next, arc] : forced_.out(node)) {
    if (waiting_[next]++ == 0) toggleReady(next);
  }
}

}  // namespace serialab::order
