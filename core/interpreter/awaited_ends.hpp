#pragma once

#include "sim/protocol.hpp"

namespace serialab::interpreter {

/// Who waits for whom to end, as `wait for` asks. In a queue each waits for all that are ahead, so an end looks only at
/// the pairs that it is in, and leaves the other side's entries to go stale.
class AwaitedEnds {
 public:
  /// With no transactions, nobody ever waits.
  explicit AwaitedEnds(size_t txns) : parties_(txns) {}

  void add(TxnId waiter, TxnId holder);
  /// Forgets the pairs that the transaction is in, and returns those that waited for nobody else.
  std::vector<TxnId> end(TxnId txn);

  bool isAwaited(TxnId txn) const { return !parties_.empty() && parties_[txn].liveWaiters > 0; }
  /// In the order in which they were added.
  std::vector<TxnId> holdersFor(TxnId waiter) const;
  /// How many entries that looks at.
  size_t entriesOf(TxnId waiter) const { return parties_.empty() ? 0 : parties_[waiter].holders.size(); }
  void describe(StateKey& key) const;

 private:
  /// It is stale once that transaction has ended again.
  struct Entry {
    TxnId txn;
    uint32_t ends;
  };
  struct Party {
    std::vector<Entry> holders;
    std::vector<Entry> waiters;
    uint32_t liveHolders = 0;
    uint32_t liveWaiters = 0;
    uint32_t ends = 0;
    uint32_t since = 0;  ///< When it began to wait.
  };

  bool isLive(Entry entry) const { return parties_[entry.txn].ends == entry.ends; }

  IdVector<TxnId, Party> parties_;
  uint32_t clock_ = 0;
};

}  // namespace serialab::interpreter
