// The engine's words for rows, keys and plans.
#include <fmt/format.h>

#include <algorithm>

#include "engine/call.hpp"
#include "model/characters.hpp"

namespace serialab::engine {
namespace {

constexpr size_t mostLocksNamed = 4;
constexpr size_t mostOnCycle = 8;
constexpr size_t longestValue = 60;

std::string shortLiteral(const Datum& value, sql::Dialect dialect) {
  std::string text = sql::literalText(value, dialect);
  if (text.size() <= longestValue) return text;
  return std::string(wholeCharacters(text, 0, longestValue)) + "…'";
}

}  // namespace

std::string_view nameOf(Level level) {
  constexpr std::string_view names[] = {"READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"};
  return names[indexOf(level)];
}

std::string_view idOf(Failure failure) {
  constexpr std::string_view ids[] = {"error",         "deadlock",    "concurrent-update", "rw-dependency",
                                      "duplicate-key", "foreign-key", "lock-not-available"};
  return ids[indexOf(failure)];
}

std::string Shared::valuesText(std::span<const Datum> values) const {
  std::string text;
  for (const Datum& value : values) {
    const bool isUnknown = isOfSchedule && value.low >= firstStandIn;
    text += (text.empty() ? "" : ", ") + (isUnknown ? "?" : shortLiteral(value, script.dialect));
  }
  return values.size() == 1 ? text : "(" + text + ")";
}

std::string Shared::keyText(TableId table, std::span<const uint32_t> columns, std::span<const Datum> values) const {
  std::string names;
  for (uint32_t column : columns.first(values.size()))
    names += (names.empty() ? "" : ", ") + (*this)[table].columns[column].name;
  return (values.size() == 1 ? names : "(" + names + ")") + " = " + valuesText(values);
}

std::string Shared::rowText(TableId table, TupleId tuple) const {
  if (isOfSchedule) return (*this)[tuple].front().text->bytes;
  const std::vector<uint32_t>& columns = tables[table].nameColumns;
  const std::vector<Datum> values = pick(tuple, columns);
  const bool namesColumns = tables[table].hasKey || columns.size() == 1;
  return "row " + (namesColumns ? keyText(table, columns, values) : valuesText(values)) + " of " + (*this)[table].name;
}

bool CellText::add(const std::string& entry) {
  if (isFull()) return false;
  text += (count == 0 ? "" : ", ") + (count + 1 == most ? "…" : entry);
  return ++count < most;
}

std::string Call::fill(std::string_view pattern, std::initializer_list<std::string> words) {
  std::vector<fmt::format_context::format_arg> arguments;
  for (const std::string& word : words) arguments.emplace_back(word);
  return fmt::vformat(pattern, fmt::format_args(arguments.data(), static_cast<int>(arguments.size())));
}

void Call::addNote(std::string note) {
  if (std::ranges::count(reply.notes, note) == 0) reply.notes.push_back(std::move(note));
}

void Call::caveat(const char* text) {
  if (!takesNotes() || std::ranges::count(shared.caveatsMade, text) > 0) return;
  shared.caveatsMade.push_back(text);
  addNote(text);
}

void Call::noteLock(const std::function<std::string()>& text) {
  if (explains && lockCount_++ < mostLocksNamed) locksTaken_.push_back(text());
}

void Call::unnoteLock() {
  if (lockCount_ == 0) return;
  locksTaken_.resize(std::min<size_t>(locksTaken_.size(), --lockCount_));
}

void Call::finishNotes() {
  // Locks that have gone with their transaction are not worth telling.
  if (locksTaken_.empty() || txn() == noTxn) return;
  if (lockCount_ > locksTaken_.size()) locksTaken_.push_back(std::to_string(lockCount_ - locksTaken_.size()) + " more");
  std::string list = locksTaken_.front();
  for (size_t at = 1; at < locksTaken_.size(); ++at)
    list += (at + 1 == locksTaken_.size() ? " and " : ", ") + locksTaken_[at];
  reply.notes.push_back(word(me) + (shared.isMySql() ? " takes " : " locks ") + list + ".");
}

void Call::notePlan(const Scan& scan, const std::vector<KeyRange>& ranges) {
  if (execution.isInTrigger || shared.isOfSchedule) return;
  const Access& access = scan.access;
  if (ranges.empty()) return note("No row of {} can match, so it is not read.", scan.table);
  const bool isPrimary = indexOf(access.index) < shared.script.schema.indexes.size() &&
                         shared.script.schema.indexes[access.index].isPrimary;
  const std::string by = access.index == noIndex ? ""
                         : isPrimary             ? "its primary key"
                                                 : "the index " + word(access.index);
  if (access.parts.empty()) {
    const bool isWhole = access.index == noIndex || (shared[access.index].isClustered && !access.givesOrder);
    return isWhole ? note("It scans all of {}.", scan.table)
                   : note("It walks {} {} by {}.", access.backwards ? "down" : "through", scan.table, by);
  }
  const KeyRange& range = ranges.front();
  const std::span<const uint32_t> columns = shared[access.index].columns;
  // The values that both ends share.
  const size_t fixed = std::ranges::mismatch(range.low, range.high).in1 - range.low.begin();
  std::string what = fixed == 0 ? "" : shared.keyText(scan.table, columns, std::span(range.low).first(fixed));
  const auto addEnd = [&](const std::vector<Datum>& end, const char* sign, bool includes) {
    if (end.size() <= fixed || end[fixed].isNull()) return;
    what += (what.empty() ? "" : " and ") + shared[scan.table].columns[columns[fixed]].name;
    if (const sql::Text* text = end[fixed].text; text != nullptr && text->bytes.ends_with(lastLetter)) {
      const Datum start = Datum::of(texts.intern(text->bytes.substr(0, text->bytes.size() - lastLetter.size())));
      what += " up to all that begin with " + shared.valuesText({&start, 1});
    } else {
      what +=
          fill(" {}{} {}", {sign, includes || end.size() > fixed + 1 ? "=" : "", shared.valuesText({&end[fixed], 1})});
    }
  };
  addEnd(range.low, ">", range.includesLow);
  addEnd(range.high, "<", range.includesHigh);
  if (what.empty()) what = "any " + shared[scan.table].columns[columns.front()].name;
  if (ranges.size() > 1)
    what += fill(range.isPoint ? " and {} more" : " and {} more range{}",
                 {word(ranges.size() - 1), ranges.size() > 2 ? "s" : ""});
  note("It {} {} in {}, by {}.", access.isLookup ? "looks up" : "scans for", what, scan.table, by);
}

void Call::noteVersion(const Scan& scan, RowId row, VersionId seen) {
  if (!takesNotes()) return;
  const VersionId newest = store[row].newest;
  const TxnId writer = store[newest].writer;
  // The filters proper may wait or fail, and a note must do neither.
  const auto mayMatch = [&](VersionId version) {
    try {
      return store.isLive(version) && passes(scan, scan.plainFilters, store[version].tuple);
    } catch (const sql::ServerError&) {
      return true;
    }
  };
  if (writer == txn() || (!mayMatch(seen) && !mayMatch(newest))) return;
  const char* deed = store[newest].isDeleted                                      ? "deleted"
                     : store.isLive(seen == newest ? store[seen].previous : seen) ? "changed"
                                                                                  : "inserted";
  const char* when = state.isActive(writer) ? "and not committed" : "since its snapshot";
  if (seen == newest) {
    note("It sees that {} has {} {}, though that is not committed.", writer, deed, newest);
  } else if (store.isLive(seen)) {
    note("It sees {} as {}, though {} has {} it {}.", seen, shared.valuesText(shared[store[seen].tuple]), writer, deed,
         when);
  } else {
    note("It does not see {}, which {} has {} {}.", newest, writer, deed, when);
  }
}

void Call::noteMismatch(VersionId version) {
  if (!takesNotes()) return;
  const std::string by = store.isInitial(version) ? "" : say(", which {} has written", store[version].writer);
  note("It finds {} as {}{}, and that does not match the WHERE.", version,
       shared.valuesText(shared[store[version].tuple]), by);
}

std::string Call::duplicateText(IndexId index, VersionId holder) const {
  if (!explains) return "";
  const IndexShape& shape = shared[index];
  const std::string key = shared.keyText(shape.table, shape.key(), shared.pick(store[holder].tuple, shape.key()));
  if (store.isInitial(holder)) return say("{} already has a row with {}", shape.table, key);
  return say("{} has a row with {}, which {} has written", shape.table, key, store[holder].writer);
}

std::string Shared::sessionText(SessionId session) const {
  const std::string& name = sessionNames[session];
  return name.find_first_not_of("0123456789") == std::string::npos ? "Session " + name : name;
}

std::string Shared::cycleText(std::span<const SessionId> cycle) const {
  std::string text;
  for (SessionId member : cycle.first(std::min(cycle.size(), mostOnCycle))) text += sessionNames[member] + " → ";
  return text + (cycle.size() > mostOnCycle ? "… → " : "") + sessionNames[cycle.front()];
}

void Call::block(std::string cause) {
  reply.cause = std::move(cause);
  throw Blocked{};
}

void Call::fail(sql::ServerError error, Failure failure, std::string cause) {
  reply.failure = failure;
  reply.cause = std::move(cause);
  if (failure == Failure::Deadlock && shared.onDeadlock) shared.onDeadlock(execution);
  throw std::move(error);
}

}  // namespace serialab::engine
