#pragma once

#include "order/problem.hpp"

namespace serialab::order {

/// A quick search for an order where a few items take the same few values again and again, as registers do. Failing to
/// find one proves nothing. With `leaps`, it gives up many choices at once where it gets no further, which suits a
/// loose problem with many orders.
std::optional<Solution> searchByValues(const Problem& problem, bool leaps, Budget& budget, Statistics& statistics);

}  // namespace serialab::order
