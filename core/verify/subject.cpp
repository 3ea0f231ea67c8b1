#include "verify/subject.hpp"

#include <algorithm>

namespace serialab::verify {

Subject::Subject(const History& history, const Conventions& conventions)
    : history(history),
      conventions(conventions),
      soonest(history.txnCount()),
      latest(history.txnCount()),
      markOf_(history.txnCount(), none),
      ownWrite_(history.steps.size(), noStep),
      rewritten_(history.steps.size()),
      sessionPlace_(history.txnCount(), {none, 0}) {
  const uint32_t count = history.steps.size();
  stepsBy = {history.txnCount(), count, [&](uint32_t i) { return history.steps[StepId{i}].txn; }};
  // Only the classes need this, and they do not apply to a recording.
  if (!history.recording)
    stepsOn = {history.itemCount(), count, [&](uint32_t i) { return history.steps[StepId{i}].item; }};

  Groups<ItemId, TxnPair>::Entries stated;
  for (const auto [item, older, newer] : history.versionOrder) stated.push_back({item, {older, newer}});
  std::ranges::sort(stated);
  stated_ = {history.itemCount(), stated};
  for (uint32_t i = 0; i < history.starts.size(); ++i) markOf_[history.starts[i].txn] = i;
  isMultiversion = !history.recording && hasStaleRead();

  IdVector<ItemId, StepId> written(history.itemCount(), noStep);
  for (TxnId txn : history.txns()) {
    if (!exists(txn)) continue;
    for (StepId id : stepsBy[txn]) {
      const Step& step = history.steps[id];
      if (!step.isEnd() && txnOf(written[step.item]) == txn) ownWrite_[id] = written[step.item];
      if (!step.isWrite()) continue;
      if (ownWrite_[id] != noStep) rewritten_[ownWrite_[id]] = true;
      written[step.item] = id;
    }
    soonest[txn] = latest[txn] = {last(txn)};
    if (hasEnd(txn)) continue;
    const Time atOnce{last(txn), 1};
    const auto [begin, mark] = beginning(txn);
    const uint32_t marksBefore =
        mark != none ? mark
                     : std::ranges::upper_bound(history.starts, indexOf(begin), {}, &StartMark::stepsBefore) -
                           history.starts.begin();
    const Time afterAll{StepId(history.steps.size() - 1), 2 + indexOf(begin) + marksBefore};
    soonest[txn] = conventions.commits == Conventions::Commits::End ? afterAll : atOnce;
    latest[txn] = conventions.commits == Conventions::Commits::Immediate ? atOnce : afterAll;
  }
  for (uint32_t session = 0; session < history.sessions.size(); ++session) {
    for (uint32_t i = 0; i < history.sessions[session].size(); ++i)
      sessionPlace_[history.sessions[session][i]] = {session, i};
  }
}

bool Subject::hasStaleRead() const {
  for (ItemId item : history.names.items.ids()) {
    std::vector<StepId> writes{noStep};
    for (StepId id : stepsOn[item]) {
      const auto isUndone = [&](TxnId writer) { return writer != noTxn && aborts(writer) && last(writer) < id; };
      while (isUndone(txnOf(writes.back()))) writes.pop_back();
      if (history.steps[id].isWrite()) writes.push_back(id);
      if (history.steps[id].isRead() && history.steps[id].source != writes.back()) return true;
    }
  }
  return false;
}

std::pair<StepId, uint32_t> Subject::beginning(TxnId txn) const {
  const uint32_t mark = markOf_[txn];
  return {mark == none ? first(txn) : StepId{history.starts[mark].stepsBefore}, mark};
}

bool Subject::conflict(StepId first, StepId second) const {
  if (!exists(second) || first >= second) return false;
  const Step& a = history.steps[first];
  const Step& b = history.steps[second];
  return a.txn != b.txn && a.item == b.item && (a.isWrite() || b.isWrite());
}

bool Subject::maySee(StepId read, StepId write) const {
  const uint32_t set = history.sourceSetOf(read);
  return set != none && txnOf(write) != txnOf(read) &&
         std::ranges::binary_search(history.recording->sourceSets[set], write);
}

uint32_t Subject::listPlace(StepId id) const {
  return history.recording && !history.recording->listPlace.empty() ? history.recording->listPlace[id] : 0;
}

bool Subject::isStated(VersionPair pair) const {
  return std::ranges::binary_search(stated_[pair.item], TxnPair{pair.older, pair.newer});
}

bool Subject::inSessionOrder(TxnId before, TxnId after) const {
  return sessionPlace_[before].first == sessionPlace_[after].first && sessionPlace_[before] < sessionPlace_[after];
}

TxnId Subject::sessionPredecessor(TxnId txn) const {
  for (auto [session, place] = sessionPlace_[txn]; place-- > 0;) {
    const TxnId earlier = history.sessions[session][place];
    if (exists(earlier) && !aborts(earlier)) return earlier;
  }
  return noTxn;
}

std::pair<int64_t, uint32_t> timestampOf(const Subject& subject, TxnId txn) {
  using enum Conventions::Timestamps;
  const Conventions::Timestamps rule = subject.conventions.timestamps;
  if (rule == Given) return {subject.conventions.givenTimestamps[txn], 0};
  if (rule == Number || (rule == Unstated && subject.history.starts.empty()))
    return {static_cast<int64_t>(subject.history.names.txnNumbers[txn]), 0};
  const auto [step, place] = subject.beginning(txn);
  return {indexOf(step), place};
}

namespace {

/// These properties keep a read's real source. The serializability classes first drop the transactions they ignore.
bool usesRealSources(Property property) { return definitionOf(property).family != Family::SerializabilityClass; }

}  // namespace

View::View(const Subject& subject, Property property)
    : subject(subject),
      property(property),
      demands(isLevel(property) ? demandsOf(property, subject.history) : Demands{property, false, false}),
      soonest(subject.soonest),
      latest(subject.latest),
      members(subject.history.txnCount()) {
  const bool countsAborted =
      !isLevel(property) && (usesRealSources(property) || subject.conventions.aborted == Conventions::Aborted::Count);
  for (TxnId txn : subject.history.txns())
    members[txn] = subject.exists(txn) && (countsAborted || !subject.aborts(txn));
  linkReads();
}

void View::restrictTo(std::span<const TxnId> txns) {
  members.assign(members.size(), false);
  for (TxnId txn : txns) members[txn] = true;
  linkReads();
}

void View::linkReads() {
  const History& history = subject.history;
  source.assign(history.steps.size(), noStep);
  kept.assign(history.steps.size(), false);
  finalWrite.assign(history.itemCount(), noStep);
  const bool isReal = usesRealSources(property);
  for (StepId id : history.steps.ids()) {
    const Step& step = history.steps[id];
    if (step.isWrite() && members[step.txn]) finalWrite[step.item] = id;
    if (step.isRead()) source[id] = isReal ? step.source : finalWrite[step.item];
    kept[id] = step.isRead();
  }
  if (property != Property::Fsr) return;

  // Only what flows into the final state matters. Data flows forward, so one pass backward finds it.
  IdVector<StepId, bool> isUsed(history.steps.size());
  IdVector<TxnId, bool> hasUsedWriteLater(history.txnCount());
  for (uint32_t i = history.steps.size(); i-- > 0;) {
    const StepId id{i};
    const Step& step = history.steps[id];
    if (step.isWrite() && (isUsed[id] || finalWrite[step.item] == id)) hasUsedWriteLater[step.txn] = true;
    kept[id] = step.isRead() && hasUsedWriteLater[step.txn];
    if (kept[id] && source[id] != noStep) isUsed[source[id]] = true;
  }
}

}  // namespace serialab::verify
