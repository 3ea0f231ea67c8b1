#include "order/rivals.hpp"

#include "graph/orders.hpp"

namespace serialab::order {
namespace {

/// Trying every chain would take quadratic time on unordered writers.
constexpr size_t chainsTried = 32;

}  // namespace

Rivals::Rivals(const Groups<uint32_t, graph::Node>& writers, uint32_t itemCount, std::span<const graph::Node> order,
               const graph::Reachability& reachability)
    : writers_(writers), reachability_(reachability), rank_(graph::ranksOf(order)), chains_(itemCount) {}

const std::vector<Rivals::Chain>& Rivals::chainsOf(uint32_t item) {
  std::vector<Chain>& chains = chains_[item];
  if (!chains.empty()) return chains;
  Chain writers(writers_[item].begin(), writers_[item].end());
  std::ranges::sort(writers, {}, [&](graph::Node node) { return rank_[node]; });
  for (graph::Node writer : writers) {
    const auto recent = std::span(chains).last(std::min(chains.size(), chainsTried));
    const auto fit =
        std::ranges::find_if(recent, [&](const Chain& c) { return reachability_.reaches(c.back(), writer); });
    (fit != recent.end() ? *fit : chains.emplace_back()).push_back(writer);
  }
  return chains;
}

}  // namespace serialab::order
