#pragma once

#include "notation/cursor.hpp"

// Tables only say which transaction a stretch of text belongs to, or when it happens. The grammar reads the text.

namespace serialab::notation {

struct Cell {
  Span range;  ///< In the cleaned text.
  uint64_t txn;
};

/// A table with a column for each transaction and a row for each step.
class Table {
 public:
  /// The table that `line` is the header of, if it is one. `next` is the next line that says anything.
  static std::optional<Table> open(Cursor line, Cursor next, bool needsTxnNames);

  /// The row's cells that hold something and lie under a transaction. Throws InputError if it cannot tell.
  std::vector<Cell> cells(Cursor row);
  /// Throws InputError if the rows have evidently lost their alignment.
  void close() const;

 private:
  struct Column {
    std::optional<uint64_t> txn;  ///< Empty for the time, or for remarks.
    Span place;                   ///< In characters from the start of the line.
    Span header;
    bool used = false;
  };

  std::vector<Span> splitAligned(Cursor row) const;
  Column& columnUnder(Cursor cell);
  void numberColumns(const std::vector<Cursor>& headers);
  void checkTime(Cursor cell);

  char delimiter_ = ' ';
  uint64_t time_ = 0;
  std::vector<Column> columns_;
  bool delimited_ = false;  ///< Whether any row has had a delimiter.
};

/// Whether the text is blank, or only draws a line.
bool isRule(std::string_view text);
/// Whether the line is a rule, or a header that names no transaction: "Time, Transaction, Step", or times over lanes.
bool isDecoration(Cursor line, Cursor next);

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
