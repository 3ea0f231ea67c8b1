// The classes that ask for a serial order in which certain reads see certain writes.
#include <algorithm>

#include "check/classes.hpp"
#include "check/question.hpp"
#include "check/reads.hpp"

namespace serialab::check {
namespace {

/// A serial order that gives these reads their sources and each item its final write.
Finding keepView(const Schedule& schedule, const Scope& scope, std::span<const StepId> reads, Conventions::View view,
                 const std::vector<uint32_t>& priority, Budget& budget) {
  const ExternalReads external = externalReads(schedule, scope, reads, view);
  if (external.bad) return {Verdict::Violated, *external.bad};
  const IdVector<ItemId, StepId> finals = finalWrites(schedule, scope);
  Precedences overwritten;
  for (StepId id : schedule.steps()) {
    const Step& step = schedule[id];
    if (!schedule.isLastWrite(id) || !scope.has[step.txn] || finals[step.item] == id) continue;
    overwritten.push_back({{step.txn}, {schedule[finals[step.item]].txn}, Cause::FinalWrite, id, finals[step.item]});
  }
  Question question(schedule, scope, priority);
  question.require(overwritten);
  question.keepSources(external.reads);
  return question.answer(budget);
}

}  // namespace

IdVector<ItemId, StepId> finalWrites(const Schedule& schedule, const Scope& scope) {
  IdVector<ItemId, StepId> finals(schedule.history.itemCount(), noStep);
  for (StepId id : schedule.steps()) {
    if (schedule[id].isWrite() && scope.has[schedule[id].txn]) finals[schedule[id].item] = id;
  }
  return finals;
}

std::vector<StepId> liveReads(const Schedule& schedule, const Scope& scope) {
  std::vector<StepId> liveWrites = finalWrites(schedule, scope);
  std::vector<StepId> reads;
  IdVector<TxnId, uint32_t> stepsSeen(schedule.history.txnCount());
  while (!liveWrites.empty()) {
    const StepId write = liveWrites.back();
    liveWrites.pop_back();
    if (write == noStep) continue;
    const TxnId txn = schedule[write].txn;
    for (uint32_t& seen = stepsSeen[txn]; schedule.stepsBy[txn][seen] < write; ++seen) {
      const StepId earlier = schedule.stepsBy[txn][seen];
      if (!schedule[earlier].isRead()) continue;
      reads.push_back(earlier);
      liveWrites.push_back(scope.source[earlier]);
    }
  }
  std::ranges::sort(reads);
  return reads;
}

Finding viewSerializable(const Schedule& schedule, const Precedences& conflicts) {
  Budget budget = schedule.budget();
  const std::vector<uint32_t> priority = likelyPriority(schedule, conflicts);
  const auto judge = [&](const Scope& scope) {
    return keepView(schedule, scope, readsIn(schedule, scope), schedule.conventions.view, priority, budget);
  };
  Finding whole = judge(schedule.counted);
  if (whole.verdict != Verdict::Holds || schedule.conventions.prefixes == Conventions::Prefixes::No) return whole;

  std::vector<TxnId> byEnd = schedule.txnsIn(schedule.counted);
  std::ranges::sort(byEnd, {}, [&](TxnId txn) { return schedule.latestEnds[txn]; });
  IdVector<TxnId, bool> committed(schedule.history.txnCount());
  PrefixOrders orders;
  for (TxnId txn : byEnd) {
    if (!budget.spend(16 * schedule.history.steps.size())) return {Verdict::Unknown};
    committed[txn] = true;
    const Scope prefix = schedule.projectOn(committed);
    Finding finding = judge(prefix);
    if (finding.verdict != Verdict::Holds) {
      finding.prefix = schedule.txnsIn(prefix);
      return finding;
    }
    orders.orders.push_back(std::get<SerialOrder>(std::move(finding.evidence)));
  }
  return {Verdict::Holds, std::move(orders)};
}

Finding finalStateSerializable(const Schedule& schedule, const Precedences& conflicts) {
  Budget budget = schedule.budget();
  return keepView(schedule, schedule.counted, liveReads(schedule, schedule.counted), Conventions::View::Step,
                  likelyPriority(schedule, conflicts), budget);
}

// A serial run gives a read the last write of some transaction, so it may see anyone who is done with the item.
Finding multiversionSerializable(const Schedule& schedule, const Precedences& conflicts) {
  Budget budget = schedule.budget();
  const Scope fromInitial{schedule.counted.has, IdVector<StepId, StepId>(schedule.history.steps.size(), noStep)};
  Question question(schedule, fromInitial, likelyPriority(schedule, conflicts));
  for (ItemId item : schedule.history.names.items.ids()) {
    std::vector<TxnId> done;
    for (StepId id : schedule.stepsOn[item]) {
      const Step& step = schedule[id];
      if (!schedule.counted.has[step.txn]) continue;
      if (schedule.isLastWrite(id)) done.insert(std::ranges::lower_bound(done, step.txn), step.txn);
      if (!budget.spend(2 * done.size())) return {Verdict::Unknown};
      // A later read by the same transaction sees its own write, or may see whatever its first read may.
      if (!step.isRead() || schedule.own[id].firstAccess != id) continue;
      done.empty() ? question.keepSources({&id, 1}) : question.allowSources(id, done);
    }
  }
  return question.answer(budget);
}

}  // namespace serialab::check
