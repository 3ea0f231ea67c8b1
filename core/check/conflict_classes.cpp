// The classes that look only at the order of the steps.
#include <algorithm>

#include "check/classes.hpp"
#include "check/conflicts.hpp"

namespace serialab::check {
namespace {

int64_t timestampOf(const Schedule& schedule, TxnId txn) {
  switch (schedule.conventions.timestamps) {
    case Conventions::Timestamps::Arrival:
      return indexOf(schedule.txns[txn].first);
    case Conventions::Timestamps::Given:
      return schedule.conventions.givenTimestamps[txn];
    default:
      return static_cast<int64_t>(schedule.history.names.txnNumbers[txn]);
  }
}

}  // namespace

Finding serial(const Schedule& schedule) {
  IdVector<TxnId, StepId> previous(schedule.history.txnCount(), noStep);
  for (StepId id : schedule.steps()) {
    const StepId before = std::exchange(previous[schedule[id].txn], id);
    const StepId intruder{indexOf(before) + 1};
    if (before != noStep && intruder != id) return {Verdict::Violated, Obstacle{{{before, id}}, intruder}};
  }
  return {Verdict::Holds, ByDefinition{}};
}

Finding conflictSerializable(const Schedule& schedule, const Precedences& conflicts) {
  Finding finding = orderOrCycle(schedule, schedule.counted, conflicts);
  if (finding.verdict == Verdict::Holds) return finding;
  // The nearest conflicts have a cycle whenever the whole graph has, but perhaps not its shortest.
  const std::optional<Precedences> all = allConflicts(schedule);
  return all ? orderOrCycle(schedule, schedule.counted, *all) : finding;
}

Finding multiversionConflictSerializable(const Schedule& schedule) {
  const std::optional<Precedences> all = allConflicts(schedule);
  Precedences conflicts = all ? *all : nearestConflicts(schedule);
  std::erase_if(conflicts, [&](const Precedence& conflict) { return !schedule[conflict.step].isRead(); });
  Finding finding = orderOrCycle(schedule, schedule.counted, conflicts);
  return all || finding.verdict == Verdict::Violated ? finding : Finding{Verdict::Unknown};
}

Finding timestampOrdered(const Schedule& schedule, const Precedences& conflicts) {
  const auto timestamp = [&](TxnId txn) { return timestampOf(schedule, txn); };
  for (const Precedence& conflict : conflicts) {
    if (timestamp(conflict.before.txn) > timestamp(conflict.after.txn)) {
      return {Verdict::Violated, Obstacle{{{conflict.step, conflict.other}}}};
    }
  }
  std::vector<TxnId> order = schedule.txnsIn(schedule.counted);
  std::ranges::sort(order, {}, timestamp);
  return holdsInOrder(order);
}

}  // namespace serialab::check
