// Keys, indexes and checks, with the names and the order that each server gives them.
#include "sql/parse/definitions.hpp"

#include "model/characters.hpp"

namespace serialab::sql::parse {
namespace {

constexpr size_t mostConstraints = 200;

/// Lets a table's own expressions see its row, as source 0.
struct RowScope : Scope {
  RowScope(Parser& p, TableId table) : p(p) {
    p.scope = this;
    p.statement.sources.clear();
    addSource(p, table, {p.schema.tables[table].name, {}});
  }
  ~RowScope() { p.scope = nullptr; }
  Parser& p;
};

bool isTaken(const Parser& p, TableId table, std::string_view name, bool isIndex) {
  const auto isSame = [&](std::string_view other) { return p.sameName(other, name); };
  // MySQL's indexes and its other constraints have their names apart.
  return ((isIndex || !p.isMySql()) &&
          std::ranges::any_of(p.schema.tables[table].indexes,
                              [&](IndexId index) { return isSame(p.schema.indexes[index].name); })) ||
         ((!isIndex || !p.isMySql()) && std::ranges::any_of(p.catalog.notes[table].constraintNames, isSame));
}

void checkNewName(const Parser& p, TableId table, const std::string& name, bool isIndex) {
  if (isTaken(p, table, name, isIndex))
    reject("The table already has something called " + inQuotes(name) + ".", p.here());
  if (p.schema.tables[table].indexes.size() + p.catalog.notes[table].constraintNames.size() >= mostConstraints) {
    refuse("A table with more than 200 indexes and constraints", p.here());
  }
}

void acceptIndexMethod(Parser& p) {
  if (!p.accept("using")) return;
  // InnoDB builds a B-tree when it is asked for a hash.
  if (!p.accept(p.isMySql() ? "btree|hash" : "btree")) refuse("An index that is no B-tree", p.here());
}

std::vector<uint32_t> readIndexColumns(Parser& p, TableId table) {
  std::vector<Name> names;
  p.expect("(");
  do {
    if (p.isMySql() && p.sees("(", 1) && p.seesKind(Token::Kind::Number, 2)) {
      refuse("An index on a column's prefix", p.here(), "Index the whole column.");
    }
    if (p.sees("(") || p.sees("(", 1)) refuse("An index on an expression", p.here());
    names.push_back(p.name("a column's name"));
    p.forbid("collate|without overlaps");
    // Text is ordered as by COLLATE "C", which is what these ask for.
    p.acceptIn(Dialect::Postgres, "varchar_pattern_ops|text_pattern_ops|bpchar_pattern_ops|varchar_ops|text_ops");
    if (p.word().ends_with("_ops")) refuse("This operator class", p.here());
    p.forbid("desc|nulls first|asc nulls first", "A descending index", "Leave out the direction.");
    p.accept("asc");
    p.accept("nulls last");
  } while (p.expect(",|)") == 1);
  return columnsNamed(p, p.schema.tables[table], names);
}

void readIndexOptions(Parser& p, Index& index) {
  if (p.acceptIn(Dialect::Postgres, "include")) {
    index.included = columnsNamed(p, p.schema.tables[index.table], p.columnNames());
  }
  for (size_t before = none; before != p.at;) {
    before = p.at;
    readTiming(p);
    uint32_t fillFactor = 0;
    if (p.accept("with")) readStorageOptions(p, fillFactor);
    if (p.accept("comment|using index tablespace|tablespace|key_block_size =|algorithm =|lock =")) p.setting();
    acceptIndexMethod(p);
  }
}

void readKeyConstraint(Parser& p, TableId table, const Constraint& constraint) {
  Index index{.name = constraint.name, .table = table};
  index.isPrimary = p.accept("primary key") || (constraint.column && p.accept("key"));
  index.isUnique = index.isPrimary || p.accept("unique");
  // MySQL's type SERIAL stands for UNIQUE too.
  index.isUnique |= p.sees("serial");
  if (!index.isPrimary) p.acceptIn(Dialect::MySql, "key|index", "Use UNIQUE (…), or CREATE INDEX.");
  readTiming(p);
  if (constraint.column) {
    index.columns = {*constraint.column};
  } else {
    if (p.isMySql() && p.seesName()) index.name = p.name("an index's name").text;
    p.forbid("using index");
    acceptIndexMethod(p);
    index.columns = readIndexColumns(p, table);
  }
  readIndexOptions(p, index);
  if (!p.isMySql() && lowered(p.tokens.front().text) == "create" && !index.isPrimary) {
    // Within one CREATE TABLE, PostgreSQL builds the same key only once.
    for (const IndexId other : p.schema.tables[table].indexes) {
      if (p.schema.indexes[other].columns == index.columns && p.schema.indexes[other].included == index.included)
        return;
    }
  }
  const std::string_view ending = index.isPrimary ? "pkey" : "key";
  addIndex(p, std::move(index), ending);
}

void addColumnsIn(const Expression& expression, std::vector<uint32_t>& columns) {
  if (expression.op == Op::Column && std::ranges::count(columns, expression.index) == 0) {
    columns.push_back(expression.index);
  }
  for (const Expression& operand : expression.operands) addColumnsIn(operand, columns);
}

/// For a constraint that comes after rows: adds a search for a row that breaks it to the setup. Gives how many
/// statements the setup then has, or 0 for a constraint that can as well hold from the start.
uint32_t testEarlierRows(Parser& p, TableId table, const Expression& condition) {
  if (p.catalog.notes[table].changes.empty()) return 0;
  Statement& search = p.catalog.script.setup.emplace_back();
  search.span = {p.tokens.front().span.begin, p.tokens.back().span.end};
  search.sources.add({.table = table, .alias = p.schema.tables[table].name});
  search.action = Select{search.queries.add({.from = {SourceId{0}},
                                             .where = {applied(p, "not", condition, condition.span)},
                                             .outputs = {{"1", p.typing.number("1", search.span)}}})};
  return p.catalog.script.setup.size();
}

void readCheck(Parser& p, TableId id, std::string name) {
  const RowScope scope(p, id);
  p.expect("(");
  Expression condition = readCondition(p, "CHECK");
  p.expect(")");
  readTiming(p);
  Table& table = p.schema.tables[id];
  if (name.empty() && p.isMySql()) {
    name = table.name + "_chk_" + std::to_string(++p.catalog.notes[id].unnamedChecks);
  } else if (name.empty()) {
    std::vector<uint32_t> columns;
    addColumnsIn(condition, columns);
    if (columns.size() > 1) columns.clear();
    name = postgresName(p, id, columns, "check");
  }
  claimName(p, id, name);
  const auto place = std::ranges::upper_bound(table.checks, name, {}, &Check::name);
  const uint32_t after = testEarlierRows(p, id, condition);
  table.checks.insert(place, {std::move(name), std::move(condition), after});
}

}  // namespace

std::string postgresName(const Parser& p, TableId id, std::span<const uint32_t> columns, std::string_view ending) {
  constexpr size_t longest = 63;
  const Table& table = p.schema.tables[id];
  std::string allColumns;
  for (const uint32_t column : columns) allColumns += "_" + table.columns[column].name;
  for (uint32_t number = 0;; ++number) {
    const std::string last = "_" + std::string(ending) + (number == 0 ? "" : std::to_string(number));
    std::string first = table.name;
    std::string middle = allColumns;
    while (first.size() + middle.size() + last.size() > longest) {
      std::string& longer = first.size() + 1 > middle.size() ? first : middle;
      while (longer.size() > 1 && !startsCharacter(longer.back())) longer.pop_back();
      longer.pop_back();
    }
    if (!isTaken(p, id, first + middle + last, true)) return first + middle + last;
  }
}

bool beginsWith(const Index& index, const std::vector<uint32_t>& columns, bool inAnyOrder) {
  if (index.columns.size() < columns.size() || !index.where.empty()) return false;
  const auto first = std::span(index.columns).first(columns.size());
  return inAnyOrder ? std::ranges::is_permutation(first, columns) : std::ranges::equal(first, columns);
}

IndexId addIndex(Parser& p, Index index, std::string_view ending) {
  Table& table = p.schema.tables[index.table];
  for (const uint32_t at : index.columns) {
    const Column& column = table.columns[at];
    p.typing.checkComparable(column.type, p.since(0));
    if (column.type.variety == Type::Variety::Large) {
      reject("MySQL cannot index the whole of the TEXT column " + inQuotes(column.name) +
                 " (error 1170). Make it a VARCHAR.",
             p.since(0));
    }
  }
  // An index that MySQL added for a foreign key gives way to one that serves as well.
  std::vector<IndexId>& implied = p.catalog.notes[index.table].impliedIndexes;
  const auto served =
      std::ranges::find_if(implied, [&](IndexId id) { return beginsWith(index, p.schema.indexes[id].columns, false); });
  const IndexId id = served == implied.end() ? p.schema.indexes.add({}) : *served;
  std::erase(implied, id);
  std::erase(table.indexes, id);
  if (index.isPrimary) {
    for (const IndexId other : table.indexes) {
      if (p.schema.indexes[other].isPrimary) reject("A table can have only one primary key.", p.here());
    }
    for (const uint32_t column : index.columns) makeNotNull(p, index.table, column);
    if (p.isMySql()) index.name = "PRIMARY";
  }
  if (index.name.empty() && p.isMySql()) {
    const std::string& first = table.columns[index.columns.front()].name;
    index.name = first;
    for (uint32_t n = 2; isTaken(p, index.table, index.name, true); ++n) index.name = first + "_" + std::to_string(n);
  } else if (index.name.empty()) {
    std::vector<uint32_t> named = index.columns;
    named.insert(named.end(), index.included.begin(), index.included.end());
    if (index.isPrimary) named.clear();
    index.name = postgresName(p, index.table, named, ending);
  }
  checkNewName(p, index.table, index.name, true);
  p.schema.indexes[id] = std::move(index);
  table.indexes.push_back(id);
  return id;
}

void makeNotNull(Parser& p, TableId table, uint32_t index) {
  Column& column = p.schema.tables[table].columns[index];
  if (std::exchange(column.notNull, true)) return;
  const Expression value{.op = Op::Column, .type = column.type, .source = SourceId{0}, .index = index};
  column.notNullAfter = testEarlierRows(p, table, applied(p, "not", applied(p, "is null", value, {}), {}));
}

void readTiming(Parser& p, ForeignKey* key) {
  do {
    while (key != nullptr && p.sees("deferrable|initially deferred")) {
      key->isDeferred |= p.sees("initially");
      p.acceptIn(Dialect::Postgres, "deferrable|initially deferred");
    }
    p.forbid("deferrable|initially deferred", "A deferrable constraint other than a foreign key");
    p.forbid("not enforced|not valid|match full|match partial|nulls not distinct|invisible");
  } while (p.accept("not deferrable|initially immediate|enforced|match simple|nulls distinct|no inherit|visible"));
}

void claimName(Parser& p, TableId table, const std::string& name) {
  checkNewName(p, table, name, false);
  p.catalog.notes[table].constraintNames.push_back(name);
}

bool seesTableConstraint(const Parser& p) {
  if (p.sees("constraint|primary key|unique|check|foreign key|exclude using|exclude (")) return true;
  if (p.isMySql()) return p.sees("key|index|fulltext|spatial");
  // In PostgreSQL these are names, as in `key varchar(10)`.
  return p.sees("key (|index (") || (p.sees("key|index") && p.sees("(", 2) && !p.seesKind(Token::Kind::Number, 3));
}

std::string readConstraintName(Parser& p) {
  return p.accept("constraint") && (p.seesName() || !p.isMySql()) ? p.name("a constraint's name").text : "";
}

bool skipColumnConstraint(Parser& p) {
  if (p.sees("references")) {
    ForeignKey key{};
    readReferences(p, key);
    return true;
  }
  if (p.accept("check")) {
    p.skip();
  } else if (!p.accept("primary key|unique key|unique") && !p.acceptIn(Dialect::MySql, "key")) {
    return false;
  }
  readTiming(p);
  return true;
}

void readConstraint(Parser& p, TableId table, const Constraint& constraint) {
  p.at = constraint.at;
  p.forbid("exclude", "An exclusion constraint");
  p.forbid("fulltext|spatial", "An index that is no B-tree");
  if (p.accept("check")) return readCheck(p, table, constraint.name);
  if (p.sees("foreign key|references")) return readForeignKey(p, table, constraint);
  if (!constraint.column && !p.sees("primary key|unique|key|index"))
    p.expected("PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY");
  readKeyConstraint(p, table, constraint);
}

void sortIndexes(const Parser& p, Table& table) {
  const auto rank = [&](IndexId id) {
    const Index& index = p.schema.indexes[id];
    const bool hasNulls = std::ranges::any_of(index.columns, [&](uint32_t at) { return !table.columns[at].notNull; });
    return index.isPrimary ? 0 : !index.isUnique ? 3 : hasNulls ? 2 : 1;
  };
  for (auto next = table.indexes.begin(); next != table.indexes.end(); ++next) {
    std::rotate(std::ranges::upper_bound(table.indexes.begin(), next, rank(*next), {}, rank), next, next + 1);
  }
}

TableId readCreateIndex(Parser& p, bool isUnique) {
  p.acceptIn(Dialect::Postgres, "concurrently");
  const bool mayExist = p.acceptIn(Dialect::Postgres, "if not exists");
  Index index{.isUnique = isUnique};
  if (p.isMySql() || !p.sees("on")) index.name = p.name("an index's name").text;
  acceptIndexMethod(p);
  p.expect("on");
  p.accept("only");
  const TableId table = index.table = tableNamed(p, readTableName(p));
  acceptIndexMethod(p);
  index.columns = readIndexColumns(p, table);
  readIndexOptions(p, index);
  if (p.acceptIn(Dialect::Postgres, "where", "MySQL has no partial indexes.")) {
    const RowScope scope(p, table);
    addConjuncts(readCondition(p, "WHERE"), index.where);
  }
  if (!mayExist || !isTaken(p, table, index.name, true)) addIndex(p, std::move(index), "idx");
  return table;
}

}  // namespace serialab::sql::parse
