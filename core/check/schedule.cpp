#include "check/schedule.hpp"

#include <algorithm>

namespace serialab::check {
namespace {

void groupSteps(Schedule& schedule) {
  for (StepId id : schedule.steps()) {
    const Step& step = schedule[id];
    Schedule::Txn& txn = schedule.txns[step.txn];
    txn.first = std::min(txn.first, id);
    txn.last = id;
    if (step.isEnd()) txn.status = step.kind == StepKind::Commit ? TxnStatus::Committed : TxnStatus::Aborted;
  }
  const History& history = schedule.history;
  const uint32_t count = history.steps.size();
  schedule.stepsBy = {history.txnCount(), count, [&](uint32_t i) { return schedule[StepId{i}].txn; }};
  if (history.recording && history.recording->listPlace.empty()) return;
  schedule.stepsOn = {history.itemCount(), count, [&](uint32_t i) { return schedule[StepId{i}].item; }};
}

void placeBeginnings(Schedule& schedule) {
  const std::vector<StartMark>& marks = schedule.history.starts;
  for (Schedule::Txn& txn : schedule.txns) {
    if (txn.first == noStep) continue;
    const auto later = std::ranges::upper_bound(marks, indexOf(txn.first), {}, &StartMark::stepsBefore);
    txn.begin = txn.first;
    txn.arrival = indexOf(txn.first) + (later - marks.begin());
  }
  for (uint32_t i = 0; i < marks.size(); ++i) {
    schedule.txns[marks[i].txn].begin = StepId{marks[i].stepsBefore};
    schedule.txns[marks[i].txn].arrival = marks[i].stepsBefore + i;
  }
}

void linkOwnSteps(Schedule& schedule) {
  struct Access {
    TxnId txn = noTxn;
    StepId step = noStep;
  };
  IdVector<ItemId, Access> latest(schedule.history.itemCount());
  for (TxnId txn : schedule.history.txns()) {
    std::span<const StepId> steps = schedule.stepsBy[txn];
    if (schedule.txns[txn].status != TxnStatus::Unfinished) steps = steps.first(steps.size() - 1);
    bool repeatsItem = false;
    for (StepId id : steps) {
      const Step& step = schedule[id];
      const Access before = std::exchange(latest[step.item], {txn, id});
      StepId first = id;
      StepId write = noStep;
      if (before.txn == txn) {
        repeatsItem = true;
        first = schedule.own[before.step].firstAccess;
        write = schedule.own[before.step].lastWrite;
      }
      schedule.own[id] = {first, write, step.isWrite() ? id : write, id};
    }
    if (!repeatsItem) continue;
    for (StepId id : steps) {
      const StepId last = latest[schedule[id].item].step;
      schedule.own[id].lastWrite = schedule.own[last].lastWrite;
      schedule.own[id].lastAccess = last;
    }
  }
}

void placeEnds(Schedule& schedule) {
  const Conventions::Commits commits = schedule.conventions.commits;
  const StepId finalStep{static_cast<uint32_t>(schedule.history.steps.size() - 1)};
  for (const Schedule::Txn& txn : schedule.txns) {
    const bool missing = txn.status == TxnStatus::Unfinished && txn.first != noStep;
    const Time soonest{txn.last, missing ? 1U : 0U};
    const Time atTheEnd = missing ? Time{finalStep, 2 + txn.arrival} : soonest;
    schedule.earliestEnds.push_back(commits == Conventions::Commits::End ? atTheEnd : soonest);
    schedule.latestEnds.push_back(commits == Conventions::Commits::Immediate ? soonest : atTheEnd);
  }
}

StepId firstStaleRead(const Schedule& schedule) {
  StepId first = noStep;
  std::vector<StepId> writes;
  for (ItemId item : schedule.history.names.items.ids()) {
    writes.clear();
    for (StepId id : schedule.stepsOn[item]) {
      const auto isUndone = [&](TxnId writer) { return schedule.aborts(writer) && schedule.txns[writer].last < id; };
      while (!writes.empty() && isUndone(schedule[writes.back()].txn)) writes.pop_back();
      if (schedule[id].isWrite()) {
        writes.push_back(id);
      } else if (schedule[id].source != (writes.empty() ? noStep : writes.back())) {
        first = std::min(first, id);
      }
    }
  }
  return first;
}

}  // namespace

Schedule::Schedule(const History& history, Conventions conventions, Effort effort)
    : history(history),
      conventions(std::move(conventions)),
      effort(effort),
      txns(history.txnCount()),
      own(history.steps.size()) {
  groupSteps(*this);
  placeBeginnings(*this);
  linkOwnSteps(*this);
  placeEnds(*this);

  IdVector<TxnId, bool> present(history.txnCount());
  survivors.has = present;
  for (TxnId txn : history.txns()) {
    present[txn] = txns[txn].first != noStep;
    survivors.has[txn] = present[txn] && !aborts(txn);
  }
  survivors.source.resize(history.steps.size());
  std::ranges::transform(history.steps, survivors.source.begin(), &Step::source);
  if (history.recording) return;
  staleRead = firstStaleRead(*this);
  counted = projectOn(this->conventions.aborted == Conventions::Aborted::Count ? present : survivors.has);
}

Budget Schedule::budget() const {
  const uint64_t steps = history.steps.size();
  // People wait for a recording, but not while they type.
  return Budget(effort.budget.value_or(history.recording ? 4'000'000'000 + 10'000 * steps : 16'000'000 + 1000 * steps));
}

Scope Schedule::projectOn(IdVector<TxnId, bool> kept) const {
  Scope scope{std::move(kept), IdVector<StepId, StepId>(history.steps.size(), noStep)};
  IdVector<ItemId, StepId> latest(history.itemCount(), noStep);
  for (StepId id : steps()) {
    const Step& step = history.steps[id];
    if (step.isRead()) scope.source[id] = latest[step.item];
    if (step.isWrite() && scope.has[step.txn]) latest[step.item] = id;
  }
  return scope;
}

std::vector<TxnId> Schedule::txnsIn(const Scope& scope) const {
  std::vector<TxnId> members;
  for (TxnId txn : history.txns()) {
    if (scope.has[txn]) members.push_back(txn);
  }
  return members;
}

std::vector<uint32_t> Schedule::arrivalPriority() const {
  std::vector<uint32_t> priority;
  for (TxnId txn : history.txns()) priority.push_back(history.recording ? indexOf(txn) : txns[txn].arrival);
  return priority;
}

}  // namespace serialab::check
