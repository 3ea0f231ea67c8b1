#pragma once

#include <string>

#include "sim/reason.hpp"

namespace serialab::sim {

class Simulation;

/// One of a protocol's own tables. A row's first cell identifies it.
struct Table {
  static constexpr size_t mostRows = 50;

  /// Adds a row, or counts it if the table is full.
  void add(std::vector<std::string> row);

  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
  uint32_t rowsLeftOut = 0;
};

enum class EventKind : uint8_t { Read, Write, Buffer, Skip, Wait, Queue, Commit, Abort, Retry, Note };

struct Event {
  EventKind kind;
  TxnId txn;  ///< A note may have none.
  OpId op;    ///< A note or retry may have none.
  /// The entries of the simulation's log that a read, write or buffered write made.
  uint32_t firstEntry = 0;
  uint32_t entryCount = 0;
  /// Of a wait or abort, its cause comes first.
  std::vector<Reason> reasons;
  std::optional<std::vector<Table>> tables;
  uint32_t arrived = 0;  ///< How many steps had arrived.
};

/// Why a run went as it did. It keeps the first events, and the cause of every transaction's last abort.
class Trace {
 public:
  Trace(const Plan& plan, uint32_t mostEvents);

  /// Whether the next event will be kept, so that its details are worth finding.
  bool hasRoom() const { return events_.size() < mostEvents_; }
  /// Adds a sentence to the transaction's next event.
  void explain(TxnId txn, Reason reason);
  void record(const Simulation& sim, Event event);
  void countUnlisted(uint64_t events) { eventCount_ += events; }
  /// Records the event after the next one.
  void postpone(Event event) { postponed_.push_back(std::move(event)); }

  const std::vector<Event>& events() const { return events_; }
  uint64_t eventCount() const { return eventCount_; }
  const std::optional<Reason>& abortReason(TxnId txn) const { return abortReasons_[txn]; }

 private:
  void add(const Simulation& sim, Event event);
  std::vector<Table> drawTables(const Simulation& sim);

  std::vector<Event> events_;
  std::vector<Event> postponed_;
  IdVector<TxnId, std::optional<Reason>> abortReasons_;
  IdVector<TxnId, std::vector<Reason>> explanations_;
  uint32_t mostEvents_;
  uint64_t eventCount_ = 0;
  int64_t roomForTables_;
};

/// "x@1", or "x@init".
std::string versionName(const Plan& plan, UseId version);

}  // namespace serialab::sim
