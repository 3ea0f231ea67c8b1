// Compare-and-sets of unknown outcome: which of them matter, and the Epilogue (log.hpp) for those that do.
#include "import/registers.hpp"

#include <map>
#include <set>

#include "model/groups.hpp"

namespace serialab::import {
namespace {

using KeyedValue = std::pair<ItemId, Atom>;

/// The values that these lead to, themselves included.
std::set<KeyedValue> closureOf(std::vector<KeyedValue> pending, const std::multimap<KeyedValue, Atom>& leadsTo) {
  std::set<KeyedValue> reached;
  while (!pending.empty()) {
    const KeyedValue value = pending.back();
    pending.pop_back();
    if (!reached.insert(value).second) continue;
    for (auto [next, end] = leadsTo.equal_range(value); next != end; ++next)
      pending.emplace_back(value.first, next->second);
  }
  return reached;
}

/// Puts a read of the item's initial state before each of these reads, which are ascending.
void insertReads(Log& log, ItemId item, std::span<const StepId> reads) {
  Recording& recording = *log.history.recording;
  const IdVector<StepId, Step> steps = std::exchange(log.history.steps, {});
  const IdVector<StepId, Atom> values = std::exchange(log.values, {});
  const IdVector<StepId, uint32_t> sets = std::exchange(recording.sourceSetOf, {});
  const auto add = [&](Step step, Atom value, uint32_t set) {
    log.values.push_back(value);
    recording.sourceSetOf.push_back(set);
    return log.history.steps.add(step);
  };
  IdVector<StepId, StepId> moved;
  auto next = reads.begin();
  for (StepId id : steps.ids()) {
    if (next != reads.end() && *next == id) {
      add({StepKind::Read, steps[id].txn, item, noStep, steps[id].position}, nil, none);
      ++next;
    }
    moved.push_back(add(steps[id], values[id], sets[id]));
  }
  const auto follow = [&](StepId& id) { id = id == noStep ? noStep : moved[id]; };
  for (Step& step : log.history.steps) follow(step.source);
  for (std::vector<StepId>& set : recording.sourceSets) std::ranges::for_each(set, follow);
}

}  // namespace

std::vector<SwapFate> fatesOfSwaps(std::span<const RegisterOp> ops, Atom initialValue) {
  std::vector<SwapFate> fates(ops.size(), SwapFate::Open);
  if (std::ranges::none_of(ops, &RegisterOp::isUncertainSwap)) return fates;
  std::vector<KeyedValue> written;
  std::vector<KeyedValue> seen;
  std::multimap<KeyedValue, Atom> newValues;
  std::multimap<KeyedValue, Atom> oldValues;
  for (const RegisterOp& op : ops) {
    if (op.read && op.written) newValues.insert({{op.item, *op.read}, *op.written});
    if (op.read && op.written && !op.commits) oldValues.insert({{op.item, *op.written}, *op.read});
    if (op.read && op.commits) seen.emplace_back(op.item, *op.read);
    written.emplace_back(op.item, op.read ? initialValue : op.written.value_or(initialValue));
  }
  const std::set<KeyedValue> possible = closureOf(std::move(written), newValues);
  const std::set<KeyedValue> needed = closureOf(std::move(seen), oldValues);
  for (size_t i = 0; i < ops.size(); ++i) {
    const RegisterOp& op = ops[i];
    if (op.commits || !op.read || !op.written) continue;
    if (op.read == op.written || !needed.contains({op.item, *op.written})) {
      fates[i] = SwapFate::Needless;
    } else if (!possible.contains({op.item, *op.read})) {
      fates[i] = SwapFate::Impossible;
    }
  }
  return fates;
}

void addEpilogue(UnlinkedLog& unlinked) {
  Log& log = unlinked.log;
  History& history = log.history;
  Recording& recording = *history.recording;
  IdVector<TxnId, uint8_t> hasEnd(history.txnCount());
  for (const Step& step : history.steps) hasEnd[step.txn] |= step.isEnd() ? 1 : 0;
  std::vector<StepId> conditions;
  std::set<KeyedValue> swappedIn;
  for (StepId id : history.steps.ids()) {
    const Step& step = history.steps[id];
    if (!step.isRead() || hasEnd[step.txn] != 0) continue;
    conditions.push_back(id);
    swappedIn.insert({step.item, log.values[StepId{indexOf(id) + 1}]});
  }
  if (conditions.empty()) return;
  std::vector<StepId> witnesses;
  for (StepId id : history.steps.ids()) {
    const Step& step = history.steps[id];
    if (step.isRead() && hasEnd[step.txn] != 0 && swappedIn.contains({step.item, log.values[id]}))
      witnesses.push_back(id);
  }

  log.epilogue.item = history.names.items.add({"end"});
  recording.sourceSetOf.resize(history.steps.size() + 2 * conditions.size(), none);
  uint64_t number = std::ranges::max(history.names.txnNumbers);
  std::map<KeyedValue, uint32_t> setOf;
  for (StepId id : conditions) {
    const Step read = history.steps[id];
    const auto [entry, isNew] = setOf.try_emplace({read.item, log.values[id]}, recording.sourceSets.size());
    const uint32_t real = std::exchange(recording.sourceSetOf[id], entry->second);
    if (isNew) recording.sourceSets.push_back(real == none ? std::vector{read.source} : recording.sourceSets[real]);
    std::vector<StepId>& set = recording.sourceSets[entry->second];
    set.insert(set.end() - (set.back() == noStep ? 1 : 0), StepId(history.steps.size()));
    const TxnId txn = log.epilogue.txns.emplace_back(history.names.txnNumbers.add(++number));
    unlinked.add({StepKind::Write, txn, read.item, noStep, read.position}, log.values[id]);
    unlinked.add({StepKind::Write, txn, log.epilogue.item, noStep, read.position}, Atom{number});
  }
  insertReads(log, log.epilogue.item, witnesses);
}

}  // namespace serialab::import
