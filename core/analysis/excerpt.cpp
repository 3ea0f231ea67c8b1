#include "analysis/recorded.hpp"

#include <algorithm>

#include "check/reads.hpp"

namespace serialab::analysis {
namespace {

/// All steps of the transactions that have a chosen one. They are mostly few, and no other step plays a part.
std::vector<StepId> stepsConcerned(const History& whole, const IdVector<StepId, uint8_t>& isChosen) {
  IdVector<TxnId, uint8_t> isConcerned(whole.txnCount());
  for (auto at = isChosen.begin(); (at = std::find(at, isChosen.end(), uint8_t{1})) != isChosen.end(); ++at)
    isConcerned[whole.steps[StepId(at - isChosen.begin())].txn] = 1;
  std::vector<StepId> concerned;
  for (const Step& step : whole.steps) {
    if (isConcerned[step.txn] != 0) concerned.push_back(StepId(&step - whole.steps.data()));
  }
  return concerned;
}

/// Without its transaction's last write of a register, an earlier one would offer a value that nobody could see.
void dropReplacedWrites(const History& whole, std::span<const StepId> concerned, IdVector<StepId, uint8_t>& isChosen) {
  IdVector<ItemId, StepId> lastWrite(whole.itemCount(), noStep);
  for (size_t i = concerned.size(); i-- > 0;) {
    const StepId id = concerned[i];
    const Step& step = whole.steps[id];
    if (!step.isWrite() || (!whole.recording->listPlace.empty() && whole.recording->listPlace[id] != 0)) continue;
    StepId& last = lastWrite[step.item];
    if (whole.txnOf(last) != step.txn) last = id;
    isChosen[id] &= isChosen[last];
  }
}

/// When each transaction ran, and so which writes real time lets a read see.
class Times {
 public:
  explicit Times(const History& history)
      : history_(history), spans_(history.txnCount()), overwrittenBefore_(history.steps.size()) {
    IdVector<ItemId, uint32_t> latestBegin(history.itemCount());
    const Groups<TxnId, StepId> writesBy(history.txnCount(), history.steps.size(), [&](uint32_t i) {
      return history.steps[StepId{i}].isWrite() ? history.steps[StepId{i}].txn : noTxn;
    });
    for (StepId id : history.steps.ids()) {
      const Step& step = history.steps[id];
      Span& span = spans_[step.txn];
      span.begin = std::min(span.begin, indexOf(id) + 1);
      if (step.isRead()) overwrittenBefore_[id] = latestBegin[step.item];
      if (step.kind != StepKind::Commit) continue;
      span.end = indexOf(id) + 1;
      for (StepId write : writesBy[step.txn]) {
        uint32_t& latest = latestBegin[history.steps[write].item];
        latest = std::max(latest, span.begin);
      }
    }
  }

  uint32_t beginOf(StepId step) const { return spans_[history_.txnOf(step)].begin; }
  uint32_t endOf(StepId step) const { return spans_[history_.txnOf(step)].end; }
  /// A write whose transaction ends before this time is replaced before the reader begins.
  uint32_t overwrittenBefore(StepId read) const { return overwrittenBefore_[read]; }

 private:
  struct Span {
    uint32_t begin = none;
    uint32_t end = none;
  };

  const History& history_;
  IdVector<TxnId, Span> spans_;
  IdVector<StepId, uint32_t> overwrittenBefore_;
};

/// The writes of one value, as far as they are chosen.
struct ChosenSources {
  std::vector<StepId> kept;
  std::vector<StepId> lost;
  std::vector<uint32_t> latestEnd;  ///< Among the lost ones up to each.

  bool hasLostNoneOf(StepId read, const Times& times) const {
    const auto beginsInTime = [&](StepId write) { return times.beginOf(write) < times.endOf(read); };
    const size_t count = std::ranges::partition_point(lost, beginsInTime) - lost.begin();
    return count == 0 || latestEnd[count - 1] < times.overwrittenBefore(read);
  }
  const StepId* sourceFor(StepId read, const History& history) const {
    const auto found = std::ranges::find_if(kept, [&](StepId id) { return history.txnOf(id) != history.txnOf(read); });
    return found == kept.end() ? nullptr : &*found;
  }
};

std::vector<ChosenSources> dropOrphanedReads(const History& whole, std::span<const StepId> concerned,
                                             IdVector<StepId, uint8_t>& isChosen, bool byTime) {
  const auto isThere = [&](StepId write) { return write == noStep || isChosen[write] != 0; };
  std::optional<Times> times;
  if (byTime && check::hasOpenReads(whole)) times.emplace(whole);
  std::vector<ChosenSources> sets(whole.recording->sourceSets.size());
  for (StepId id : concerned) {
    if (isChosen[id] == 0 || !whole.steps[id].isRead()) continue;
    const uint32_t set = whole.sourceSetOf(id);
    if (set == none) {
      isChosen[id] = isThere(whole.steps[id].source);
      continue;
    }
    auto& [kept, lost, latestEnd] = sets[set];
    if (kept.empty() && lost.empty()) {
      for (StepId write : whole.recording->sourceSets[set]) (isThere(write) ? kept : lost).push_back(write);
      for (StepId write : std::span(lost).first(times ? lost.size() : 0))
        latestEnd.push_back(std::max(times->endOf(write), latestEnd.empty() ? 0 : latestEnd.back()));
    }
    isChosen[id] =
        lost.empty() || (times && sets[set].hasLostNoneOf(id, *times) && sets[set].sourceFor(id, whole) != nullptr);
  }
  return sets;
}

void linkReads(const History& whole, std::span<const ChosenSources> sets, Excerpt& excerpt) {
  Recording& recording = *excerpt.history.recording;
  const auto moved = [&](StepId id) {
    return id == noStep ? noStep : StepId(std::ranges::lower_bound(excerpt.origin, id) - excerpt.origin.begin());
  };
  std::vector<uint32_t> newSet(sets.size(), none);
  for (StepId id : excerpt.origin.ids()) {
    const StepId origin = excerpt.origin[id];
    const uint32_t set = whole.sourceSetOf(origin);
    const bool isCut = set != none && !sets[set].lost.empty();
    excerpt.leansOnTime |= isCut;
    excerpt.history.steps[id].source = moved(isCut ? *sets[set].sourceFor(origin, whole) : whole.steps[origin].source);
    if (set == none || sets[set].kept.size() == 1) continue;
    if (newSet[set] == none) {
      newSet[set] = recording.sourceSets.size();
      for (StepId& write : recording.sourceSets.emplace_back(sets[set].kept)) write = moved(write);
    }
    recording.sourceSetOf.resize(excerpt.origin.size(), none);
    recording.sourceSetOf[id] = newSet[set];
  }
}

}  // namespace

Excerpt excerptOf(const History& whole, IdVector<StepId, uint8_t> isChosen, bool byTime) {
  const std::vector<StepId> concerned = stepsConcerned(whole, isChosen);
  dropReplacedWrites(whole, concerned, isChosen);
  const std::vector<ChosenSources> sets = dropOrphanedReads(whole, concerned, isChosen, byTime);
  Excerpt excerpt;
  History& part = excerpt.history;
  IdVector<TxnId, TxnId> newTxn(whole.txnCount(), noTxn);
  for (StepId id : concerned) {
    if (isChosen[id] != 0 && !whole.steps[id].isEnd()) newTxn[whole.steps[id].txn] = {};
  }
  for (TxnId txn : whole.txns()) {
    if (newTxn[txn] != noTxn) newTxn[txn] = part.names.txnNumbers.add(whole.names.txnNumbers[txn]);
  }

  IdVector<ItemId, ItemId> newItem(whole.itemCount(), noItem);
  for (StepId id : concerned) {
    Step step = whole.steps[id];
    if (step.isEnd() ? newTxn[step.txn] == noTxn : isChosen[id] == 0) continue;
    step.txn = newTxn[step.txn];
    if (!step.isEnd()) {
      if (newItem[step.item] == noItem) newItem[step.item] = part.names.items.add(whole.names.items[step.item]);
      step.item = newItem[step.item];
    }
    part.steps.push_back(step);
    excerpt.origin.push_back(id);
  }
  part.recording.emplace(Recording{whole.recording->timed});
  linkReads(whole, sets, excerpt);
  if (!whole.recording->listPlace.empty()) {
    for (StepId origin : excerpt.origin) part.recording->listPlace.push_back(whole.recording->listPlace[origin]);
  }

  for (const std::vector<TxnId>& session : whole.sessions) {
    std::vector<TxnId> kept;
    for (TxnId txn : session) {
      if (newTxn[txn] != noTxn) kept.push_back(newTxn[txn]);
    }
    if (kept.size() > 1) part.sessions.push_back(std::move(kept));
  }
  part.sessionsCount = whole.sessionsCount;
  if (whole.recording->standIn != noTxn) part.recording->standIn = newTxn[whole.recording->standIn];
  return excerpt;
}

Excerpt stretchOf(const History& whole, uint32_t first, uint32_t end, bool byTime) {
  IdVector<StepId, uint8_t> isChosen(whole.steps.size());
  std::optional<Times> times;
  if (byTime && check::hasOpenReads(whole)) times.emplace(whole);
  // For each set, when a write has to end at the earliest, and begin at the latest, for some read to see it.
  std::vector<std::pair<uint32_t, uint32_t>> bounds(whole.recording->sourceSets.size(), {none, 0});
  for (StepId id : whole.steps.ids()) {
    const Step& step = whole.steps[id];
    if (indexOf(step.txn) < first || indexOf(step.txn) >= end) continue;
    isChosen[id] = 1;
    if (step.source != noStep) isChosen[step.source] = 1;
    const uint32_t set = whole.sourceSetOf(id);
    if (times && set != none && times->endOf(id) != none)
      bounds[set] = {std::min(bounds[set].first, times->overwrittenBefore(id)),
                     std::max(bounds[set].second, times->endOf(id))};
  }
  for (size_t set = 0; times && set < bounds.size(); ++set) {
    for (StepId write : whole.recording->sourceSets[set]) {
      if (write != noStep && times->endOf(write) >= bounds[set].first && times->beginOf(write) < bounds[set].second)
        isChosen[write] = 1;
    }
  }
  return excerptOf(whole, std::move(isChosen), byTime);
}

std::optional<Excerpt> staleReadBehind(const History& whole, const Excerpt& leaning) {
  const Times times(whole);
  StepId read = noStep;
  for (StepId id : leaning.origin.ids()) {
    const StepId source = leaning.history.steps[id].source;
    if (source != noStep && whole.sourceSetOf(leaning.origin[id]) != none &&
        times.endOf(leaning.origin[id]) < times.beginOf(leaning.origin[source]))
      read = leaning.origin[id];
  }
  if (read == noStep) return std::nullopt;
  const auto isOver = [&](StepId write) { return write != noStep && times.endOf(write) < times.beginOf(read); };
  StepId old = noStep;
  for (StepId write : whole.recording->sourceSets[whole.sourceSetOf(read)]) {
    if (isOver(write) && (old == noStep || times.endOf(write) >= times.endOf(old))) old = write;
  }
  if (old == noStep) return std::nullopt;
  StepId newer = noStep;
  for (StepId id : whole.steps.ids()) {
    const Step& step = whole.steps[id];
    if (step.isWrite() && step.item == whole.steps[read].item && isOver(id) && times.endOf(old) < times.beginOf(id) &&
        (newer == noStep || times.endOf(id) <= times.endOf(newer)))
      newer = id;
  }
  if (newer == noStep) return std::nullopt;
  IdVector<StepId, uint8_t> isChosen(whole.steps.size());
  for (StepId id : {old, newer, read}) isChosen[id] = 1;
  return excerptOf(whole, std::move(isChosen), true);
}

}  // namespace serialab::analysis
