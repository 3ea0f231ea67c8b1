#pragma once

#include "order/index.hpp"

namespace serialab::order {

/// The search of Theorem 15, exact unless the budget runs out. `forced` is acyclic, and has at least the required
/// arcs and one from each read's source.
Answer searchBoundedWidth(const Problem& problem, const Index& index, const graph::Digraph& forced, Budget& budget);

}  // namespace serialab::order
