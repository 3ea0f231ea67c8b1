#pragma once

#include "notation/cursor.hpp"

namespace serialab::notation {

/// A line that gives one transaction's statements, which are those from `first` up to `last` of its section.
struct Lane {
  Mention mention;
  char delimiter;  ///< What follows the transaction's name if it is a table's cell; otherwise a space.
  uint32_t start;  ///< Where the first word after the name is.
  size_t first = 0;
  size_t last = 0;
};

/// The lane that the line would be, if it starts with a transaction's name.
std::optional<Lane> laneOf(Cursor line);

/// Slides often give each transaction a line and let time run from left to right. If the lanes are staggered like
/// that, puts the section's entries in that order and returns true.
bool interleave(const Source& source, const std::vector<Lane>& lanes, Section& section);

/// The first entry that stands far from the one before it in its lane, as if another lane's step came between.
const Entry* firstAfterGap(const Source& source, const std::vector<Lane>& lanes, const Section& section);

}  // namespace serialab::notation
