#pragma once

#include "sim/simulation.hpp"

namespace serialab::protocol {

using namespace sim;

/// Keeps a protocol that allows dirty reads recoverable: a commit waits until everyone that it read from has
/// committed, and an abort cascades to those that read from it.
class CommitDependencies {
 public:
  explicit CommitDependencies(const Plan& plan);

  /// Notes that the access sees this version, and returns the version.
  UseId read(const Simulation& sim, AccessId access, UseId version);
  /// The active transactions that this one has read from.
  std::vector<Blocker> sources(const Simulation& sim, TxnId txn) const;
  static bool waitsToCommit(const Simulation& sim, TxnId txn);
  bool mustWait(TxnId txn) const { return pending_[txn] > 0; }
  bool isSource(TxnId txn) const { return !dirtyReads_.empty(txn); }
  Decision validate(Simulation& sim, TxnId txn) const;
  void end(Simulation& sim, TxnId txn);
  void describe(StateKey& key) const {
    for (TxnId txn : pending_.ids()) key.addList(dirtyReads_[txn]);
  }

 private:
  /// For each active transaction, the reads of its writes by others.
  Lists<TxnId, AccessId> dirtyReads_;
  /// For each transaction, how many of its reads are in those lists.
  IdVector<TxnId, uint32_t> pending_;
};

}  // namespace serialab::protocol
