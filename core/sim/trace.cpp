#include "sim/trace.hpp"

#include "sim/simulation.hpp"

namespace serialab::sim {
namespace {

constexpr size_t mostExplanations = 6;
/// A drawing of the tables costs one for each cell, and one for each use or transaction that it has to look at.
constexpr int64_t tableAllowance = 200'000;

}  // namespace

void Table::add(std::vector<std::string> row) {
  if (rows.size() < mostRows) {
    rows.push_back(std::move(row));
  } else {
    ++rowsLeftOut;
  }
}

Trace::Trace(const Plan& plan, uint32_t mostEvents)
    : abortReasons_(plan.txns.size()),
      explanations_(plan.txns.size()),
      mostEvents_(mostEvents),
      roomForTables_(tableAllowance) {}

void Trace::explain(TxnId txn, Reason reason) {
  if (hasRoom() && explanations_[txn].size() < mostExplanations) explanations_[txn].push_back(std::move(reason));
}

void Trace::record(const Simulation& sim, Event event) {
  add(sim, std::move(event));
  for (Event& postponed : std::exchange(postponed_, {})) add(sim, std::move(postponed));
}

void Trace::add(const Simulation& sim, Event event) {
  ++eventCount_;
  if (event.kind == EventKind::Abort) abortReasons_[event.txn] = event.reasons.front();
  if (!hasRoom()) return;
  if (event.txn != noTxn && event.kind != EventKind::Queue && event.kind != EventKind::Note) {
    for (Reason& reason : std::exchange(explanations_[event.txn], {})) event.reasons.push_back(std::move(reason));
  }
  if (roomForTables_ > 0) event.tables = drawTables(sim);
  event.arrived = sim.arrivals();
  events_.push_back(std::move(event));
}

std::vector<Table> Trace::drawTables(const Simulation& sim) {
  std::vector<Table> tables = sim.protocol().tables(sim);
  roomForTables_ -= static_cast<int64_t>(sim.plan().uses.size() + sim.plan().txns.size());
  for (const Table& table : tables) roomForTables_ -= static_cast<int64_t>(table.rows.size() * table.columns.size());
  return tables;
}

std::string versionName(const Plan& plan, UseId version) {
  const Names& names = plan.program.names;
  const Use& use = plan[version];
  return names(use.item) + "@" + (use.txn == noTxn ? "init" : std::to_string(names.txnNumbers[use.txn]));
}

}  // namespace serialab::sim
