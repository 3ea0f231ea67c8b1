// A file that lists one session after another says nothing of time, and sessions that ran at one pace on average still
// drift apart. Known sources pull them together again, but repeated values do not say their sources. So this runs the
// sessions side by side, and has one skip a turn while another is about to write what it reads, or to read what it
// overwrites.
#include <queue>

#include "check/levels.hpp"
#include "check/reads.hpp"
#include "order/tuning.hpp"

namespace serialab::check {
namespace {

using order::tuning;

class Pacer {
 public:
  explicit Pacer(const Schedule& recorded)
      : schedule_(recorded),
        places_(history_.txnCount()),
        done_(history_.sessions.size()),
        values_(history_.steps.size()),
        initial_(history_.itemCount(), none),
        unpassed_(history_.itemCount()) {
    for (uint32_t session = 0; session < history_.sessions.size(); ++session) {
      for (uint32_t place = 0; TxnId txn : history_.sessions[session]) places_[txn] = {session, place++};
    }
    numberValues();
    Groups<ItemId, StepId>::Entries accesses;
    for (TxnId txn : history_.txns()) {
      for (StepId id : schedule_.stepsBy[txn]) {
        if (matters(id) && places_[txn].session != none) accesses.emplace_back(schedule_[id].item, id);
      }
    }
    accesses_ = {history_.itemCount(), accesses};
  }

  std::vector<TxnId> run() {
    using Turn = std::pair<uint64_t, uint32_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (uint32_t session = 0; session < done_.size(); ++session) turns.emplace(0, session);
    std::vector<uint32_t> skipped(done_.size());
    std::vector<TxnId> order;
    latest_ = initial_;
    while (!turns.empty()) {
      const auto [time, session] = turns.top();
      turns.pop();
      const std::vector<TxnId>& txns = history_.sessions[session];
      if (done_[session] == txns.size()) continue;
      turns.emplace(time + (uint64_t{1} << 40) / txns.size(), session);
      const TxnId txn = txns[done_[session]];
      const auto waits = [&](StepId id) { return matters(id) && shouldWait(id); };
      if (skipped[session] < tuning.mostTurnsSkipped && std::ranges::any_of(schedule_.stepsBy[txn], waits)) {
        ++skipped[session];
        continue;
      }
      skipped[session] = 0;
      ++done_[session];
      order.push_back(txn);
      commit(txn);
    }
    for (TxnId txn : history_.txns()) {
      if (places_[txn].session == none) order.push_back(txn);
    }
    return order;
  }

  size_t misreadsIn(std::span<const TxnId> order) {
    latest_ = initial_;
    size_t count = 0;
    for (TxnId txn : order) {
      for (StepId id : schedule_.stepsBy[txn])
        count += schedule_[id].isRead() && matters(id) && values_[id] != latest_[schedule_[id].item] ? 1 : 0;
      commit(txn);
    }
    return count;
  }

 private:
  struct Place {
    uint32_t session = none;
    uint32_t index = 0;
  };

  /// Writes of one value get the id of the first of them, and the initial state has `none` unless it is among those.
  void numberValues() {
    for (StepId id : schedule_.steps()) values_[id] = indexOf(id);
    for (const std::vector<StepId>& set : history_.recording->sourceSets) {
      for (StepId write : set) (write == noStep ? initial_[schedule_[set[0]].item] : values_[write]) = indexOf(set[0]);
    }
    for (StepId id : schedule_.steps()) {
      const Step& step = schedule_[id];
      if (step.isRead()) values_[id] = step.source == noStep ? initial_[step.item] : values_[step.source];
    }
  }

  bool matters(StepId id) const {
    const Step& step = schedule_[id];
    return schedule_.survivors.has[step.txn] &&
           (step.isRead() ? schedule_.own[id].earlierWrite == noStep : schedule_.isLastWrite(id));
  }

  void commit(TxnId txn) {
    for (StepId id : schedule_.stepsBy[txn]) {
      if (schedule_[id].isWrite() && matters(id)) latest_[schedule_[id].item] = values_[id];
    }
  }

  /// How many turns its session needs to get there. Negative if it has.
  int64_t turnsUntil(StepId id) const {
    const auto [session, index] = places_[schedule_[id].txn];
    return int64_t{index} - done_[session];
  }

  bool shouldWait(StepId id) {
    const Step& step = schedule_[id];
    if (values_[id] == latest_[step.item]) return false;
    const std::span<const StepId> all = accesses_[step.item];
    uint32_t& first = unpassed_[step.item];
    while (turnsUntil(all[first]) < 0) ++first;
    const std::span<const StepId> next = all.subspan(first, std::min<size_t>(all.size() - first, tuning.accessesAhead));
    return std::ranges::any_of(next, [&](StepId other) {
      const Step& coming = schedule_[other];
      return coming.kind != step.kind && values_[other] == (step.isRead() ? values_[id] : latest_[step.item]) &&
             places_[coming.txn].session != places_[step.txn].session && turnsUntil(other) >= 0 &&
             turnsUntil(other) <= tuning.mostTurnsAhead;
    });
  }

  const Schedule& schedule_;
  const History& history_ = schedule_.history;
  IdVector<TxnId, Place> places_;
  std::vector<uint32_t> done_;  ///< By session.
  IdVector<StepId, uint32_t> values_;
  IdVector<ItemId, uint32_t> initial_;
  IdVector<ItemId, uint32_t> latest_;
  Groups<ItemId, StepId> accesses_;      ///< In the order of the transactions' ids.
  IdVector<ItemId, uint32_t> unpassed_;  ///< All of the item's accesses before this one are done.
};

void pace(const Schedule& recorded, std::vector<uint32_t>& ranks) {
  Pacer pacer(recorded);
  const std::vector<TxnId> paced = pacer.run();
  if (pacer.misreadsIn(paced) >= pacer.misreadsIn(recorded.txnsIn(recorded.survivors))) return;
  for (uint32_t rank = 0; rank < paced.size(); ++rank) ranks[indexOf(paced[rank])] = rank;
}

}  // namespace

std::vector<uint32_t> likelyRanks(const Schedule& recorded) {
  const History& history = recorded.history;
  std::vector<uint32_t> ranks = recorded.arrivalPriority();
  if (!history.recording->timed && hasOpenReads(history) && history.sessions.size() >= 2 &&
      history.txnCount() >= tuning.shortestPacedSession * history.sessions.size())
    pace(recorded, ranks);
  return ranks;
}

}  // namespace serialab::check
