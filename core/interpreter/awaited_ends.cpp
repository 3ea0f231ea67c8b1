#include "interpreter/awaited_ends.hpp"

#include <algorithm>

namespace serialab::interpreter {

void AwaitedEnds::add(TxnId waiter, TxnId holder) {
  if (parties_[waiter].liveHolders++ == 0) parties_[waiter].since = ++clock_;
  parties_[waiter].holders.push_back({holder, parties_[holder].ends});
  ++parties_[holder].liveWaiters;
  parties_[holder].waiters.push_back({waiter, parties_[waiter].ends});
}

std::vector<TxnId> AwaitedEnds::end(TxnId txn) {
  if (parties_.empty()) return {};
  const Party ended = std::exchange(parties_[txn], {.ends = parties_[txn].ends + 1});
  for (const Entry holder : ended.holders) {
    if (isLive(holder) && --parties_[holder.txn].liveWaiters == 0) parties_[holder.txn].waiters.clear();
  }
  std::vector<TxnId> freed;
  for (const Entry waiter : ended.waiters) {
    if (!isLive(waiter) || --parties_[waiter.txn].liveHolders > 0) continue;
    parties_[waiter.txn].holders.clear();
    freed.push_back(waiter.txn);
  }
  return freed;
}

std::vector<TxnId> AwaitedEnds::holdersFor(TxnId waiter) const {
  std::vector<TxnId> holders;
  if (parties_.empty()) return holders;
  for (const Entry holder : parties_[waiter].holders) {
    if (isLive(holder)) holders.push_back(holder.txn);
  }
  return holders;
}

void AwaitedEnds::describe(StateKey& key) const {
  std::vector<TxnId> waiters;
  for (TxnId txn : parties_.ids()) {
    if (parties_[txn].liveHolders > 0) waiters.push_back(txn);
  }
  std::ranges::sort(waiters, {}, [&](TxnId txn) { return parties_[txn].since; });
  for (TxnId waiter : waiters) {
    for (TxnId holder : holdersFor(waiter)) key.add(waiter, holder);
  }
  key.add(noTxn);
}

}  // namespace serialab::interpreter
