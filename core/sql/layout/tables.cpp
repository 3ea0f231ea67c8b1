#include "sql/layout/tables.hpp"

#include "model/characters.hpp"
#include "sql/layout/client.hpp"
#include "sql/layout/keywords.hpp"
#include "sql/layout/stream.hpp"

namespace serialab::sql::layout {
namespace {

struct TableCell {
  View text;
  size_t place;  ///< The column; for aligned text, at first the distance from the margin.
};
using TableRow = std::vector<TableCell>;

struct TableShape {
  enum class Divider : uint8_t { Bar, Tab, Spaces };
  Divider divider;
  TableRow head;
  std::vector<std::optional<Name>> names;  ///< By column.
  std::optional<size_t> sessionColumn;
};
using Divider = TableShape::Divider;

bool hasBar(View line) { return line.find('|') != View::npos || line.find("│") != View::npos; }

/// With `inSql`, a bar in quotes or a doubled one divides nothing.
TableRow splitAt(View line, View dividers, bool inSql) {
  TableRow row;
  size_t begin = 0;
  bool quoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const View rest = line.substr(at);
    if (inSql && rest[0] == '\'') quoted = !quoted;
    if (rest.starts_with("\\|") || (inSql && rest.starts_with("||"))) {
      ++at;
    } else if (const size_t size = quoted ? 0 : prefixAmong(rest, dividers)) {
      row.push_back({trimmed(line.substr(begin, at - begin)), row.size()});
      begin = at + size;
    }
  }
  row.push_back({trimmed(line.substr(begin)), row.size()});
  return row;
}

/// Cuts at each tab or run of blanks, and after a semicolon that reaches up to the next column.
TableRow splitAligned(View line, const TableRow& head) {
  TableRow row;
  size_t column = 0;
  size_t gap = 2;
  bool quoted = false;
  for (size_t at = 0; at < line.size();) {
    size_t size = 1;
    while (at + size < line.size() && !startsCharacter(line[at + size])) ++size;
    if (!quoted && skipBlanks(line.substr(at, size)).empty()) {
      gap += line[at] == '\t' ? 2 : 1;
    } else {
      const bool touches =
          gap == 1 && row.back().text.ends_with(';') && std::ranges::binary_search(head, column, {}, &TableCell::place);
      if (gap > 1 || touches) row.push_back({line.substr(at, 0), column});
      const size_t begin = spanIn(line, row.back().text).begin;
      row.back().text = line.substr(begin, at + size - begin);
      if (line[at] == '\'') quoted = !quoted && (at == 0 || !isLetter(line[at - 1]));
      gap = 0;
    }
    column = line[at] == '\t' ? ((column / 8) + 1) * 8 : column + 1;
    at += size;
  }
  return row;
}

TableShape shapeOf(View line) {
  TableShape shape{Divider::Bar, splitAt(line, "| │", false)};
  if (!hasBar(line)) {
    const View inner = trimmed(line);
    const bool tabbed = inner.find('\t') != View::npos && inner.find("\t\t") == View::npos;
    shape = tabbed ? TableShape{Divider::Tab, splitAt(line, "\t", false)}
                   : TableShape{Divider::Spaces, splitAligned(line, {})};
  }
  for (const TableCell& cell : shape.head) {
    const View word = firstWord(skipMarks(cell.text));
    auto name = nameIn(cell.text);
    const bool numbered = name && !name->number.empty();
    if (!numbered && among(word, "session transaction connection client who txn tx") &&
        skipMarks(afterWord(skipMarks(cell.text))).empty()) {
      shape.sessionColumn = shape.names.size();
    }
    const bool aside = word.empty() || isRemark(word) ||
                       among(word, "time step no t seq notes comment comments remark remarks description explanation");
    if (!numbered && aside) name.reset();
    if (!name && !aside) name = Name{Name::Kind::Possible, std::string(cell.text), lowered(cell.text), "", cell.text};
    shape.names.push_back(name);
  }
  return shape;
}

/// Each stretch of text belongs to the nearest head.
TableRow alignedRow(View line, const TableRow& head, View whole) {
  TableRow row;
  for (const TableCell& cell : splitAligned(line, head)) {
    size_t column = std::ranges::lower_bound(head, cell.place, {}, &TableCell::place) - head.begin();
    if (column == head.size() || (column > 0 && 2 * cell.place < head[column - 1].place + head[column].place)) --column;
    const bool inLine = cell.place + 2 >= head[column].place && cell.place <= head[column].place + 2;
    const bool follows = !row.empty() && holdsStatement(row.back().text);
    if (follows && column != row.back().place && !inLine && holdsStatement(cell.text)) {
      throw InputError{"Which column is this statement in? Start it under its session's name.",
                       spanIn(whole, cell.text)};
    }
    if (!row.empty() && (column == row.back().place || (follows && !inLine && !row.back().text.ends_with(';')))) {
      const size_t begin = spanIn(line, row.back().text).begin;
      row.back().text = line.substr(begin, spanIn(line, cell.text).end - begin);
    } else {
      row.push_back({cell.text, column});
    }
  }
  return row;
}

TableRow rowOf(View line, const TableShape& shape, View whole) {
  if (shape.divider == Divider::Spaces) return alignedRow(line, shape.head, whole);
  TableRow row = splitAt(line, shape.divider == Divider::Tab ? "\t" : "| │", false);
  if (shape.divider == Divider::Bar && row.size() > shape.head.size()) {
    if (TableRow fewer = splitAt(line, "| │", true); fewer.size() == shape.head.size()) row = std::move(fewer);
  }
  std::erase_if(row, [](const TableCell& cell) { return cell.text.empty(); });
  return row;
}

size_t sureNames(const TableShape& shape) {
  return std::ranges::count_if(shape.names, [](const auto& name) { return name && name->kind == Name::Kind::Sure; });
}

bool isBoxed(View line) { return prefixAmong(skipBlanks(line), "| │") > 0; }
bool isCommented(View line) { return prefixAmong(skipBlanks(line), "-- /* # **") > 0; }

bool endsTable(View line, const TableShape& shape, bool boxed, bool afterBlank) {
  const Divider divider = shape.divider;
  if (isRule(trimmed(line))) return false;
  if (boxed) return !isBoxed(line);
  if (divider == Divider::Bar && !hasBar(line)) return true;
  if (View rest = line; divider == Divider::Bar && sureNames(shape) < 2 && takePrompt(rest, false)) return true;
  if (isCommented(line) && sureNames(shapeOf(line)) > 1) return true;
  if (prefixAmong(line, "``` ~~~") > 0 || keywordIn(line)) return true;
  const auto name = prefixAmong(line, "-- /* # **") > 0 ? nameIn(line) : std::nullopt;
  // Between two rows, "-- T1 commits" is a remark.
  if (name && (name->counts() || name->kind == Name::Kind::Doubtful) &&
      (afterBlank || skipMarks(line.substr(spanIn(line, name->source).end)).empty()))
    return true;
  return line.substr(0, 20).find(':') != View::npos && !isMessage(line) && takeLabel(line, true);
}

/// Reads a line of a cell, without the backticks and stars round its code.
void readCellLine(View line, Stream& stream) {
  line = trimmed(line);
  if (line.size() > 4 && line.starts_with("**") && line.ends_with("**") && !stream.inQuote())
    line = trimmed(line.substr(2, line.size() - 4));
  while (!line.empty()) {
    const View ticks = line.substr(0, line.find_first_not_of(line[0] == '"' ? '"' : '`'));
    const View inside = line.substr(ticks.size());
    size_t end = ticks.empty() ? View::npos : inside.find(';' + std::string(ticks));
    if (!ticks.empty()) end = end == View::npos ? inside.rfind(ticks) : end + 1;
    const bool isName = inside.substr(firstWord(inside).size()).starts_with(ticks) && !startsStatement(inside);
    if (end == View::npos || (isName && stream.inStatement()) || stream.inQuote()) {
      stream.read(line);
      return;
    }
    stream.read(inside.substr(0, end));
    line = skipBlanks(inside.substr(end + ticks.size()));
  }
}

void readCell(View cell, Stream& stream) {
  for (size_t at = 0; at < cell.size(); ++at) {
    const size_t size = cell[at] == '<' ? prefixAmong(cell.substr(at), "<br> <br/> <BR> </br>") +
                                              (cell.substr(at).starts_with("<br />") ? 6 : 0)
                                        : 0;
    if (size == 0) continue;
    readCellLine(cell.substr(0, at), stream);
    cell.remove_prefix(at + size);
    at = View::npos;
  }
  readCellLine(cell, stream);
}

void readRows(const std::vector<TableRow>& rows, const TableShape& shape, const std::vector<bool>& hasSql,
              Draft& draft) {
  std::vector<Stream> streams(shape.head.size(), Stream(draft, true));
  for (const TableRow& row : rows) {
    std::optional<Name> sender;
    for (const TableCell& cell : row) {
      if (cell.place != shape.sessionColumn) continue;
      sender =
          nameIn(cell.text).value_or(Name{Name::Kind::Sure, std::string(cell.text), lowered(cell.text), "", cell.text});
    }
    for (const TableCell& cell : row) {
      const Span span = spanIn(draft.text, cell.text);
      if (cell.place >= shape.head.size())
        throw InputError{"This row has more cells than the table has columns.", span};
      const auto& name = shape.names[cell.place];
      const bool unheaded = shape.head[cell.place].text.empty();
      if (!name && cell.place != shape.sessionColumn && holdsStatement(cell.text)) {
        if (unheaded || cell.place == 0 || cell.text.ends_with(';'))
          throw InputError{"This statement's column names no session.", span};
        draft.layout.notices.push_back({"This is taken as a remark, as its column names no session.", span});
      }
      if (!name || (!hasSql[cell.place] && name->kind != Name::Kind::Sure)) continue;
      Stream& stream = streams[cell.place];
      if (sender) stream.finish();
      if (shape.sessionColumn && !sender && !stream.inStatement() && holdsStatement(cell.text)) {
        throw InputError{"This statement's row names no session.", span};
      }
      stream.setColumn(sender.value_or(*name));
      readCell(cell.text, stream);
    }
  }
  for (Stream& stream : streams) stream.finish();
}

/// Reads the definition in the boxed output of SHOW CREATE TABLE, whose one row has several lines.
void readDefinition(View& rest, Draft& draft) {
  Stream stream(draft, false);
  for (bool isLast = false; !isLast && !rest.empty();) {
    View line = trimmed(takeLine(rest));
    if (isRule(line)) continue;
    if (line.starts_with('|')) line.remove_prefix(std::min(line.size() - 1, line.find('|', 1)) + 1);
    isLast = line.empty() || line.starts_with(')') || line.ends_with('|');
    stream.read(line.substr(0, line.size() - (line.ends_with('|') ? 1 : 0)));
  }
  stream.finish();
}

}  // namespace

bool takeTable(View& text, Draft& draft) {
  View rest = text;
  const View line = takeLine(rest);
  const View words = trimmed(line);
  View unlabelled = words;
  if (startsStatement(words) || words.ends_with(';') || isRule(words) || isMessage(words) ||
      takePrompt(unlabelled, false))
    return false;
  const TableShape shape = shapeOf(line);
  View below = rest;
  const bool underlined = isRule(trimmed(takeLine(below)));

  const size_t sure = sureNames(shape);
  const bool boxed = isBoxed(line);
  if (boxed && shape.head.size() > 2 && shape.head[2].text == "Create Table") {
    readDefinition(text = rest, draft);
    return true;
  }
  const bool commented = isCommented(line) && shape.head[0].text != "#";
  if (!boxed) {
    const bool plain = std::ranges::all_of(
        shape.head, [](const TableCell& cell) { return cell.text == firstWord(cell.text) || cell.text == "#"; });
    const auto names = std::ranges::count_if(shape.names, [](const auto& name) { return name.has_value(); });
    const bool named = sure > 1 || (plain && names > 1 && (shape.divider != Divider::Spaces || !isCommented(line)));
    if (!named || std::ranges::any_of(shape.head, holdsStatement, &TableCell::text)) return false;
  }

  std::vector<TableRow> rows;
  std::vector<bool> hasSql(shape.head.size());
  bool anySql = std::ranges::any_of(shape.head, holdsStatement, &TableCell::text);
  bool afterBlank = false;
  for (View after = rest; !after.empty(); rest = after) {
    const View next = takeLine(after);
    if (endsTable(next, shape, boxed, afterBlank)) break;
    afterBlank = trimmed(next).empty();
    if (isRule(trimmed(next))) continue;
    rows.push_back(rowOf(next, shape, draft.text));
    for (const TableCell& cell : rows.back()) {
      if (!holdsStatement(cell.text)) continue;
      anySql = true;
      if (cell.place < hasSql.size() && shape.names[cell.place]) hasSql[cell.place] = true;
    }
  }
  const auto columns = std::ranges::count(hasSql, true);
  if (commented && columns < 2) return false;
  const bool barred = shape.divider == Divider::Bar;
  if (shape.sessionColumn ? columns == 1 : columns > 1 || (anySql && sure > 0)) {
    readRows(rows, shape, hasSql, draft);
  } else {
    const bool isResult = !draft.pieces.empty() && among(draft.pieces.back().tokens[0].text, "select show with") &&
                          (draft.pieces.back().marks == none || !draft.marks[draft.pieces.back().marks].inTable) &&
                          text.substr(0, text.size() - rest.size()).find(';') == View::npos;
    // Nothing but its count marks the end of psql's result, which the stream looks for.
    if (barred && !boxed && sure == 0 && underlined) return false;
    if (!barred || (anySql && !isResult)) {
      throw InputError{"This is neither SQL nor the head of a table with a column for each session.",
                       spanIn(draft.text, words)};
    }
  }
  text = rest;
  return true;
}

}  // namespace serialab::sql::layout
