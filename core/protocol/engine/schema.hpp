#pragma once

#include "program/program.hpp"

namespace serialab::protocol {

/// The table that the simulated databases work on, and that an exported script creates.
///
///     k (primary key)   v     in_P (indexed)
///     'x'               100   1                 x is in the predicate P
///     'y'               50    NULL              y is not
///
/// Every item is a row from the start, and an insert or delete updates its column. The exception is an item that
/// only one insert ever mentions: that is a real INSERT of a new row.
struct Schema {
  explicit Schema(const Program& program);

  std::vector<ItemId> rows;
  std::vector<ItemId> predicates;
  /// For each row, whether it is absent until its insert.
  IdVector<ItemId, bool> isNew;
  /// The order of the indexes: for each membership, the next one of its predicate by key, or else the predicate.
  IdVector<ItemId, ItemId> nextInIndex;
};

}  // namespace serialab::protocol
