#pragma once

// Guessing how a text is laid out. A layout says only which transaction a stretch of text belongs to, and in what order
// the stretches run; the grammar reads them. These three are all r1(x) w2(x):
//
//     a table:  T1    T2        lanes:  T1: r(x)            a list:  1. r1(x)
//               r(x)                    T2:       w(x)               2. w2(x)
//                     w(x)
//
// lines.cpp decides what each line is.
#include "notation/grammar.hpp"

#include "model/characters.hpp"

namespace serialab::notation {

/// Measures places on one line of the original text, from left to right: as a fixed-width font shows them, or with a
/// delimiter in cells from `from` on.
class Ruler {
 public:
  Ruler(const Source& source, uint32_t from, char delimiter = ' ')
      : text_(source.original()), at_(delimiter == ' ' ? lineStart(text_, from) : from), delimiter_(delimiter) {}

  uint32_t column(uint32_t byte) {
    for (; at_ < byte; ++at_) column_ += delimiter_ == ' ' ? widthOf(text_[at_]) : text_[at_] == delimiter_;
    return column_;
  }
  Span place(Span span) { return {column(span.begin), delimiter_ == ' ' ? column(span.end) : column_}; }

 private:
  static constexpr uint32_t tabStop = 8;
  uint32_t widthOf(char c) const { return c == '\t' ? tabStop - column_ % tabStop : startsCharacter(c); }

  std::string_view text_;
  size_t at_;
  char delimiter_;
  uint32_t column_ = 0;
};

struct TableCell {
  Span range;  ///< In the cleaned text.
  uint64_t txn;
};

struct TableRow {
  std::vector<TableCell> cells;  ///< Those that hold something and lie under a transaction.
  std::optional<Span> time;
};

/// A table with a column for each transaction and a row for each step.
class StepTable {
 public:
  /// The table that `line` is the header of, if it is one. `next` is the next line that says anything.
  static std::optional<StepTable> open(Cursor line, Cursor next, bool needsTxnNames);

  /// Throws InputError if it cannot tell which column a cell is in.
  TableRow read(Probe line);
  /// Whether a column is headed as one of times.
  bool isTimed() const { return timed_; }
  /// Whether a colon in the line is part of a remark, and so ends no label.
  bool hasColonInCell(Cursor line) const;
  /// Throws InputError if the rows have evidently lost their alignment.
  void close(Syntax& syntax) const;

 private:
  struct Column {
    std::optional<uint64_t> txn;  ///< Empty for the time, or for remarks.
    Span place;                   ///< In characters from the start of the line.
    Span header;
    bool used = false;
  };

  std::vector<Span> splitAligned(Cursor row) const;
  Column& columnUnder(Cursor cell, Ruler& ruler);
  void numberColumns(const std::vector<Cursor>& headers);
  void findTimeColumn(const std::vector<Cursor>& headers);
  void skip(Cursor cell, const Column& column, bool isAlone, TableRow& row) const;

  char delimiter_ = ' ';
  std::optional<size_t> timeColumn_;
  bool timed_ = false;
  std::vector<Column> columns_;
  bool delimited_ = false;  ///< Whether any row has had a delimiter.
};

/// Steps in one row are taken from left to right, unless that would decide a conflict. They start at entry `first`.
void checkSharedRow(Syntax& syntax, Section& section, size_t first);
/// Whether the text is blank, or only draws a line.
bool isRule(std::string_view text);
/// Whether the line is a rule, or a header that names no transaction: "Time, Transaction, Step", or times over lanes.
bool isDecoration(Probe line, Cursor next);

/// A line that gives one transaction's statements, which are those from `first` up to `last` of its section.
struct Lane {
  Mention mention;
  char delimiter;  ///< What follows the transaction's name if it is a table's cell; otherwise a space.
  uint32_t start;  ///< Where the first word after the name is.
  size_t first = 0;
  size_t last = 0;
};

/// The lane that the line would be, if it starts with a transaction's name.
std::optional<Lane> laneOf(Probe line);

/// Slides often give each transaction a line and let time run from left to right. If the lanes are staggered like
/// that, puts the section's entries in that order and returns true.
bool interleave(const Source& source, const std::vector<Lane>& lanes, Section& section);

/// The first entry that stands far from the one before it in its lane, as if another lane's step came between.
const SectionEntry* firstAfterGap(const Source& source, const std::vector<Lane>& lanes, const Section& section);

/// The times or numbers beside the rows of a table or list. They mean nothing new as long as they rise.
class RowTimes {
 public:
  /// Whether the word heads a column of times, and not of mere numbers, which may count each program's lines.
  static bool isHeading(std::string_view word);

  /// Whether the rows that follow are under such a heading.
  void setHeaded(bool headed) { headed_ = headed; }
  /// Under such a heading, takes the `t3` of the row `t3 T1 r(x)`, which would otherwise name a transaction.
  bool takeNamedTime(Cursor& line) const;
  /// The row's statements, and those of any rows after it that have no time, start at the section's entry `first`.
  void add(Cursor time, size_t first);
  /// Puts the entries in the order of their times, if those say so beyond doubt, and then returns true. Otherwise
  /// gives a notice if the times do not rise. Forgets the rows.
  bool settle(Syntax& syntax, std::vector<SectionEntry>& entries);

 private:
  struct TimedRow {
    uint64_t time;
    Span span;
    size_t first;
    size_t last = 0;
  };

  static bool goesOnAfterEnd(const std::vector<TimedRow>& rows, const std::vector<SectionEntry>& entries);

  std::vector<TimedRow> rows_;
  std::vector<uint64_t> latest_;  ///< The parts of the latest time, as of 10:05:30.
  std::optional<Span> firstFall_;
  bool headed_ = false;
  bool whole_ = true;  ///< Whether each time is one whole number.
};

/// Takes the `(a)` or `3.` that starts a line. It is a label unless it only numbers a step. `countsSteps` keeps what
/// the first numbered line says about all.
std::optional<Label> takeEnumerator(Cursor& cursor, std::optional<bool>& countsSteps);

/// For the times over a table with a line for each transaction.
void noticeFallingTimes(Cursor header);

// Remarks, headings and markup mean nothing to a schedule. Where one looks as if it held a step, the user is told.

/// Whether prose has something like `r(x)`, `c1` or `T1 commits` in it.
bool mentionsStep(Probe text);
/// Whether a cell mentions a step, or it or a line of it starts like a statement.
bool resemblesSteps(Probe cell);

/// A comment runs to the end of its line, and so over the cells after it.
void noticeHiddenCells(Cursor row, char delimiter);
/// For labels, and the arguments of LaTeX commands.
void noticeSkippedSteps(const Source& source, Syntax& syntax);

}  // namespace serialab::notation
