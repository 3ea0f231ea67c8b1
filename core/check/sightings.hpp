#pragma once

#include <ankerl/unordered_dense.h>

#include "check/schedule.hpp"

namespace serialab::check {

/// Finds where one transaction's writes meet another's reads, in time proportional to the shorter of the two.
class Sightings {
 public:
  explicit Sightings(const Schedule& schedule);

  /// The transaction's last write of the item, or noStep.
  StepId lastWrite(TxnId txn, ItemId item) const { return lookUp(lastWrites_, txn, item); }

  /// Calls `visit` with the writer's last write of each item that the reader reads.
  void forEachShared(TxnId writer, TxnId reader, auto visit) const {
    const bool writerIsShorter = schedule_.stepsBy[writer].size() < schedule_.stepsBy[reader].size();
    for (StepId id : schedule_.stepsBy[writerIsShorter ? writer : reader]) {
      const ItemId item = schedule_[id].item;
      if (schedule_.own[id].firstAccess != id || lookUp(firstReads_, reader, item) == noStep) continue;
      if (const StepId write = lastWrite(writer, item); write != noStep) visit(write);
    }
  }

 private:
  using Table = ankerl::unordered_dense::map<uint64_t, StepId>;

  static StepId lookUp(const Table& table, TxnId txn, ItemId item) {
    const auto found = table.find(pairKey(txn, item));
    return found == table.end() ? noStep : found->second;
  }

  const Schedule& schedule_;
  Table lastWrites_;
  Table firstReads_;
};

}  // namespace serialab::check
