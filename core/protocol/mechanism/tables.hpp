#pragma once

#include <functional>

#include "sim/simulation.hpp"

namespace serialab::protocol {

// Pieces of the tables that protocols show.

/// A list in a cell, with no entry twice, and cut short if it is long.
class CellList {
 public:
  void add(std::string entry);
  std::string text() const;

 private:
  static constexpr size_t most = 12;
  std::vector<std::string> entries_;
};

/// "T1, T2", cut short if there are many.
std::string cell(const Names& names, const std::vector<TxnId>& txns);
/// "?" if it is unknown.
std::string cell(Value value);

/// The items that have versions, which leaves out variables and predicates.
std::vector<ItemId> storedItems(const Names& names);

/// A row for each transaction that has begun, with the protocol's own cells after its name and state.
sim::Table txnTable(const sim::Simulation& sim, std::vector<std::string> columns,
                    const std::function<std::vector<std::string>(TxnId)>& cells);

/// The versions that a transaction has read from others, and the items that it has written.
std::string readSet(const sim::Simulation& sim, TxnId txn);
std::string writeSet(const sim::Simulation& sim, TxnId txn);

/// Those two sets for each transaction, with the number of commits before it began.
sim::Table footprintTable(const sim::Simulation& sim);
sim::Table timestampTable(const sim::Simulation& sim);

}  // namespace serialab::protocol
