// What the scheduler knows, as a definition sees it.
#include "interpreter/evaluator.hpp"

// NOLINTBEGIN(misc-no-recursion)
namespace serialab::interpreter {

int64_t Evaluator::builtin(const Node& node) {
  const auto which = Builtin(node.value);
  const int64_t owner = ownerOf(node);
  if (which == Builtin::Commits) return static_cast<int64_t>(sim_.commits().size());
  if (which == Builtin::Newest) return indexOf(versions_.newest(ItemId(owner)));
  if (which == Builtin::Own) return ownVersion(node, ItemId(owner));
  if (which >= Builtin::Item) return ofVersion(which, UseId(owner));
  // The initial state is committed, and all of its numbers are 0.
  return owner != shared_.init() ? ofTxn(which, TxnId(owner)) : which == Builtin::Committed ? 1 : 0;
}

int64_t Evaluator::ofTxn(Builtin which, TxnId txn) {
  const sim::TxnState& state = sim_[txn];
  const sim::IdSpan<AccessId> accesses = sim_.plan()[state.next].accesses;
  const auto truth = [](bool holds) { return holds ? 1 : 0; };
  switch (which) {
    case Builtin::Timestamp:
      return sim_.timestampLabel(txn);
    case Builtin::Snapshot:
      return state.snapshot;
    case Builtin::CommitTime:
      if (state.ct != 0) return state.ct;
      return txn == state_.committing ? static_cast<int64_t>(sim_.commits().size() + 1) : infinity;
    case Builtin::Attempt:
      return state.attempts;
    case Builtin::Active:
      return truth(state.active());
    case Builtin::Waiting:
      return truth(state.status == Status::Waiting || txn == state_.aboutToWait);
    case Builtin::Committed:
      return truth(state.status == Status::Committed);
    case Builtin::Aborted:
      return truth(state.status == Status::Aborted);
    default: {
      if (!state.active() || state.progress >= accesses.size()) return 0;
      const AccessId access = sim::after(accesses.first, state.progress);
      return truth(state_.chosen[access] != noUse && sim_.plan()[access].exclusive);
    }
  }
}

bool Evaluator::isInstalled(UseId version) const {
  const TxnId writer = sim_.plan()[version].txn;
  if (writer == noTxn) return true;
  const bool isPublic = shared_.definition.buffersWrites ? sim_[writer].status == Status::Committed
                                                         : sim_[writer].status != Status::Aborted;
  return isPublic && sim_.wrote(version);
}

uint32_t Evaluator::placeOf(UseId version) {
  const std::span<const UseId> chain = versions_.chain(sim_.plan()[version].item);
  uint32_t place = chain.size() - 1;
  while (chain[place] != version) --place;
  store_.spend(chain.size() - place);
  return place;
}

uint32_t Evaluator::placeFor(UseId version) {
  const std::span<const UseId> chain = versions_.chain(sim_.plan()[version].item);
  const std::optional<FieldId> key = shared_.definition.versionKey;
  if (!key) return chain.size();
  const auto isNoLater = [&](UseId other) {
    return store_.cell(*key, indexOf(other)) <= store_.cell(*key, indexOf(version));
  };
  return std::partition_point(chain.begin() + 1, chain.end(), isNoLater) - chain.begin();
}

int64_t Evaluator::ofVersion(Builtin which, UseId version) {
  const sim::Use& use = sim_.plan()[version];
  if (which == Builtin::Item) return indexOf(use.item);
  if (which == Builtin::Writer) return use.txn == noTxn ? shared_.init() : indexOf(use.txn);
  const std::span<const UseId> chain = versions_.chain(use.item);
  if (which == Builtin::Replaced) {
    const uint32_t place = isInstalled(version) ? placeOf(version) : placeFor(version);
    return place == 0 ? nothing : indexOf(chain[place - 1]);
  }
  const bool isOverwritten = version != chain.back() && isInstalled(version);
  if (which == Builtin::Overwritten) return isOverwritten ? 1 : 0;
  return isOverwritten ? indexOf(chain[placeOf(version) + 1]) : nothing;
}

int64_t Evaluator::ownVersion(const Node& node, ItemId item) {
  const Plan& plan = sim_.plan();
  // It is nearly always asked for the item of the access that is being admitted.
  const sim::IdSpan<AccessId> accesses = plan[sim_[me_].next].accesses;
  if (sim_[me_].progress < accesses.size()) {
    const sim::PlannedAccess& access = plan[sim::after(accesses.first, sim_[me_].progress)];
    if (access.item == item && access.isWrite) return indexOf(access.use);
  }
  store_.spend(plan[me_].uses.size());
  checkLimits(node.span);
  for (UseId use : plan[me_].uses) {
    if (plan[use].item == item && sim_.wrote(use)) return indexOf(use);
  }
  return nothing;
}

void Evaluator::pushBuiltin(const Node& node) {
  const auto which = Builtin(node.value);
  const int64_t owner = ownerOf(node);
  Members& stack = shared_.stack;
  if (which == Builtin::Versions) {
    for (UseId version : versions_.chain(ItemId(owner))) stack.push_back(indexOf(version));
  } else if (which == Builtin::ActiveTxns) {
    for (TxnId txn : state_.active[Line::Active]) stack.push_back(indexOf(txn));
  } else if (which == Builtin::CommittedTxns) {
    for (TxnId txn : sim_.commits()) stack.push_back(indexOf(txn));
  } else if (owner != shared_.init()) {
    const size_t first = stack.size();
    pushSteps(which, TxnId(owner));
    dropRepeats(first);
  }
}

void Evaluator::pushSteps(Builtin which, TxnId txn) {
  using enum Builtin;
  const Plan& plan = sim_.plan();
  // Between its attempts it has done nothing.
  const bool hasBegun = sim_[txn].status != Status::NotBegun;
  store_.spend(plan[txn].accesses.size());
  for (AccessId id : plan[txn].accesses) {
    const sim::PlannedAccess& access = plan[id];
    const UseId chosen = hasBegun ? state_.chosen[id] : noUse;
    const bool counts = which == WillRead || which == WillWrite ? access.isWrite == (which == WillWrite)
                        : which == Writes || which == WriteSet
                            ? access.isWrite && sim_.wrote(access.use)
                            : chosen != noUse && (which == Touched || chosen != access.use);
    if (!counts) continue;
    shared_.stack.push_back(which == Reads    ? indexOf(chosen)
                            : which == Writes ? indexOf(access.use)
                                              : indexOf(access.item));
  }
}

}  // namespace serialab::interpreter
// NOLINTEND(misc-no-recursion)
