#pragma once

#include "order/index.hpp"

namespace serialab::order {

/// A topological order of `forced` that gets most reads right. A writer waits while the version that it would replace
/// has readers to come, for as long as any other node can go.
Solution patientOrder(const Problem& problem, const Index& index, const Versions& versions,
                      const graph::Digraph& forced, std::span<const uint32_t> priority);

/// Priorities from the graph alone, for when the given ones say little: a node is early if the paths that lead to it
/// are short and those that leave it are long.
std::vector<uint32_t> priorityByDepth(const graph::Digraph& forced);

}  // namespace serialab::order
