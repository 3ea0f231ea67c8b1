#pragma once

#include "order/index.hpp"

namespace serialab::order {

/// Local search from a topological order of `forced`, for another that gets fewer reads wrong. It proves nothing, but
/// where choices are many and each is loose it gets close to a solution long before learning would.
Solution anneal(const Problem& problem, const Index& index, const Versions& versions, const graph::Digraph& forced,
                const Solution& start, Budget& budget);

}  // namespace serialab::order
