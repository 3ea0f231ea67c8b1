#include "protocol/mechanism/tables.hpp"

#include <algorithm>

namespace serialab::protocol {

using namespace sim;

namespace {

const char* stateName(Status status) {
  switch (status) {
    case Status::Waiting:
      return "waiting";
    case Status::Held:
      return "asked to commit";
    case Status::Committed:
      return "committed";
    case Status::Aborted:
      return "aborted";
    default:
      return "running";
  }
}

}  // namespace

void CellList::add(std::string entry) {
  if (entries_.size() > most || std::ranges::count(entries_, entry) != 0) return;
  entries_.push_back(entries_.size() == most ? "…" : std::move(entry));
}

std::string CellList::text() const {
  std::string text;
  for (const std::string& entry : entries_) text += (text.empty() ? "" : ", ") + entry;
  return text;
}

std::string cell(const Names& names, const std::vector<TxnId>& txns) {
  CellList list;
  for (TxnId txn : txns) list.add(names(txn));
  return list.text();
}

std::string cell(Value value) { return value ? std::to_string(*value) : "?"; }

std::vector<ItemId> storedItems(const Names& names) {
  std::vector<ItemId> items;
  for (ItemId item : names.items.ids()) {
    if (sim::isStored(names.items[item])) items.push_back(item);
  }
  return items;
}

Table txnTable(const Simulation& sim, std::vector<std::string> columns,
               const std::function<std::vector<std::string>(TxnId)>& cells) {
  columns.insert(columns.begin(), {"Transaction", "State"});
  Table table{"Transactions", std::move(columns)};
  for (TxnId txn : sim.plan().txns.ids()) {
    if (sim[txn].status == Status::NotBegun) continue;
    std::vector<std::string> row = cells(txn);
    row.insert(row.begin(), {sim.names()(txn), stateName(sim[txn].status)});
    table.add(std::move(row));
  }
  return table;
}

std::string readSet(const Simulation& sim, TxnId txn) {
  CellList list;
  for (AccessId access : sim.plan()[txn].accesses) {
    if (sim.seen(access) != noUse) list.add(versionName(sim.plan(), sim.seen(access)));
  }
  return list.text();
}

std::string writeSet(const Simulation& sim, TxnId txn) {
  CellList list;
  for (UseId use : sim.plan()[txn].uses) {
    if (sim.wrote(use)) list.add(sim.names()(sim.plan()[use].item));
  }
  return list.text();
}

Table footprintTable(const Simulation& sim) {
  return txnTable(sim, {"Commits before it began", "Read", "Wrote"}, [&](TxnId txn) {
    return std::vector{cell(sim[txn].snapshot), readSet(sim, txn), writeSet(sim, txn)};
  });
}

Table timestampTable(const Simulation& sim) {
  return txnTable(sim, {"Timestamp"}, [&](TxnId txn) { return std::vector{cell(sim.timestampLabel(txn))}; });
}

}  // namespace serialab::protocol
