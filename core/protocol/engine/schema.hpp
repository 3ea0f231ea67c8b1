#pragma once

#include "program/program.hpp"

namespace serialab::protocol {

/// The table that the simulated databases work on, and that an exported script creates.
///
///     k (primary key)   v     in_P (indexed)
///     'x'               100   1                 x is in the predicate P
///     'y'               50    0                 y is not
///
/// Every item is a row from the start, and an insert or delete updates its column. The exception is an item that
/// only one insert ever mentions: that is a real INSERT of a new row.
struct Schema {
  explicit Schema(const Program& program);

  std::vector<ItemId> rows;
  std::vector<ItemId> predicates;
  /// For each row, whether it is absent until its insert.
  IdVector<ItemId, bool> isNew;
  /// The indexes, one after another: each predicate's memberships by key, and then the predicate, for the index's end.
  std::vector<ItemId> records;
  IdVector<ItemId, uint32_t> placeOfRecord;
};

}  // namespace serialab::protocol
