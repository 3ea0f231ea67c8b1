#include "graph/digraph.hpp"

#include <numeric>

namespace serialab::graph {

Digraph::Digraph(uint32_t size, std::vector<Arc> arcs)
    : arcs_(std::move(arcs)), starts_(size + 1), outs_(arcs_.size()) {
  for (Arc arc : arcs_) ++starts_[arc.from];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (ArcIndex i = arcs_.size(); i-- > 0;) outs_[--starts_[arcs_[i].from]] = {arcs_[i].to, i};
}

std::vector<uint32_t> Digraph::inDegrees() const {
  std::vector<uint32_t> degrees(size());
  for (Arc arc : arcs_) ++degrees[arc.to];
  return degrees;
}

Digraph Digraph::reversed() const {
  std::vector<Arc> arcs = arcs_;
  for (Arc& arc : arcs) std::swap(arc.from, arc.to);
  return {size(), std::move(arcs)};
}

}  // namespace serialab::graph
