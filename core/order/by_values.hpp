#pragma once

#include "order/problem.hpp"

namespace serialab::order {

/// A quick search for where a few items take the same few values again and again, as registers do. It gives an order,
/// or else proves nothing, and gives the node that was most urgent where it got furthest, or `noNode`. With `leaps`, it
/// gives up many choices at once where it gets no further, which suits a loose problem with many orders.
std::variant<Solution, Node> searchByValues(const Problem& problem, bool leaps, Budget& budget, Statistics& statistics);

}  // namespace serialab::order
