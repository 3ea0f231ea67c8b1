#pragma once

#include "model/groups.hpp"
#include "order/problem.hpp"

namespace serialab::order {

/// A problem's reads and writes, as indexes into its lists, by node and by item.
struct Index {
  explicit Index(const Problem& problem);

  Groups<Node, uint32_t> readsBy;
  Groups<Node, uint32_t> openReadsBy;
  Groups<Node, uint32_t> writesBy;
  Groups<uint32_t, uint32_t> openReadsOf;
  Groups<uint32_t, Node> writersOf;
};

}  // namespace serialab::order
