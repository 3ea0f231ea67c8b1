// Finds the order of each list from its reads. A database that allows dirty reads shows appends that it later takes
// back, so the reads have to agree only on the others:
//
//     [1 2]  [1 3]  [1 3 4 5]     If 2 and 4 are rolled back, the list is 1 3 5.
//
// That also decides some unknown outcomes: if 3 is committed, 2 cannot be.

#include <algorithm>
#include <map>

#include "import/link.hpp"

namespace serialab::import {
namespace {

class ListMerger {
 public:
  explicit ListMerger(UnlinkedLog& unlinked)
      : unlinked_(unlinked),
        earlier_(steps_.size(), noStep),
        lastBranchWith_(steps_.size()),
        lastBranchWithAborted_(unlinked.abortedWrites.size()),
        fates_(log_.history.txnCount(), Fate::Commits),
        orders_(log_.history.itemCount()) {
    for (TxnId txn : unlinked.uncertain) fates_[txn] = Fate::Unknown;
    indexAppends();
  }

  /// Nothing, if it finds a rollback that the log does not have yet.
  std::optional<std::vector<Appenders>> run() {
    std::vector<Appenders> all;
    for (const Branch& branch : unlinked_.branches) all.push_back(merge(branch));
    if (std::ranges::count(fates_, Fate::RolledBack) > 0) {
      takeBackSteps();
      return std::nullopt;
    }
    place();
    return all;
  }

 private:
  enum class Fate : uint8_t { Commits, Unknown, RolledBack };

  /// An append, and the position of a read that has it.
  struct Seen {
    StepId write;
    uint32_t at;
  };

  bool isAppend(const Step& step) const { return step.isWrite() && unlinked_.isList[step.item] != 0; }
  bool isRolledBack(StepId write) const { return fates_[steps_[write].txn] == Fate::RolledBack; }

  void indexAppends() {
    for (uint32_t i = 0; i < unlinked_.abortedWrites.size(); ++i) {
      const AbortedWrite& write = unlinked_.abortedWrites[i];
      if (std::exchange(aborted_(write.item, write.value), i) != none)
        twins_[{write.item, write.value}] = write.position;
    }
    IdVector<ItemId, StepId> latest(log_.history.itemCount(), noStep);
    for (StepId id : steps_.ids()) {
      const Step& step = steps_[id];
      if (!isAppend(step)) continue;
      if (log_.history.txnOf(latest[step.item]) == step.txn) earlier_[id] = latest[step.item];
      latest[step.item] = id;
      const Atom value = log_.values[id];
      const bool hasLiveTwin = std::exchange(appends_(step.item, value), indexOf(id)) != none;
      if (hasLiveTwin) liveTwins_.insert(id);
      if (hasLiveTwin || aborted_(step.item, value) != none) twins_[{step.item, value}] = step.position;
    }
  }

  /// Which of its appends a read shows cannot be told.
  void refuseIfTwin(ItemId item, Atom value) const {
    const auto twin = twins_.find({item, value});
    if (twin == twins_.end()) return;
    refuse(twin->second, "The value " + log_.atoms.text(value) + " is appended to " + log_.history.names(item) +
                             " twice. Each append to a list needs a value of its own.");
  }

  Appenders merge(const Branch& branch) {
    Appenders appenders;
    appenders.writes.reserve(branch.elements.size());
    appenders.txns.reserve(branch.elements.size());
    size_t next = 0;
    for (size_t i = 0; i < branch.elements.size(); ++i) {
      const StepId write{appends_(branch.item, branch.elements[i])};
      if (liveTwins_.contains(write)) refuseIfTwin(branch.item, branch.elements[i]);
      appenders.flaw = write == noStep ? passAborted(branch, i) : fit(branch, {write, branch.seenAt[i]}, next);
      if (appenders.flaw) {
        refuseIfTwin(branch.item, branch.elements[i]);
        break;
      }
      appenders.writes.push_back(write);
      appenders.txns.push_back(log_.history.txnOf(write));
    }
    return appenders;
  }

  std::optional<ReadFlaw> passAborted(const Branch& branch, size_t i) {
    const Atom value = branch.elements[i];
    const uint32_t write = aborted_(branch.item, value);
    if (write == none) return ReadFlaw{ReadFlaw::Kind::Unwritten, none, value};
    if (std::exchange(lastBranchWithAborted_[write], &branch) == &branch)
      return ReadFlaw{ReadFlaw::Kind::Repeated, none, value};
    return std::nullopt;
  }

  /// The append has to be at `next` in its list's order, or to lengthen that.
  std::optional<ReadFlaw> fit(const Branch& branch, Seen seen, size_t& next) {
    const Atom value = log_.values[seen.write];
    if (std::exchange(lastBranchWith_[seen.write], &branch) == &branch)
      return ReadFlaw{ReadFlaw::Kind::Repeated, none, value};
    if (const StepId earlier = earlier_[seen.write];
        earlier != noStep && lastBranchWith_[earlier] != &branch && !rollBack(seen, none))
      return ReadFlaw{ReadFlaw::Kind::OutOfOrder, none, value, steps_[seen.write].position};

    std::vector<Seen>& order = orders_[branch.item];
    while (!isRolledBack(seen.write) && next < order.size() && order[next].write != seen.write) {
      const Seen other = order[next];
      if (rollBack(other, seen.at, steps_[seen.write].txn)) {
        order.erase(order.begin() + static_cast<ptrdiff_t>(next));
      } else if (!rollBack(seen, other.at)) {
        refuseIfTwin(branch.item, log_.values[other.write]);
        return ReadFlaw{ReadFlaw::Kind::Diverging, none, value, other.at};
      }
    }
    if (!isRolledBack(seen.write) && next++ == order.size()) order.push_back(seen);
    return std::nullopt;
  }

  /// False if its transaction is known to commit.
  bool rollBack(Seen seen, uint32_t missingAt, TxnId rival = noTxn) {
    const TxnId txn = steps_[seen.write].txn;
    if (fates_[txn] == Fate::Unknown) {
      const bool isEither = rival != noTxn && fates_[rival] == Fate::Unknown;
      log_.rollbacks.push_back({txn, seen.at, missingAt, isEither ? rival : noTxn});
      fates_[txn] = Fate::RolledBack;
    }
    return fates_[txn] == Fate::RolledBack;
  }

  void takeBackSteps() {
    const IdVector<StepId, Step> steps = std::exchange(log_.history.steps, {});
    const IdVector<StepId, Atom> values = std::exchange(log_.values, {});
    for (StepId id : steps.ids()) {
      const Step& step = steps[id];
      if (fates_[step.txn] != Fate::RolledBack) {
        unlinked_.add(step, values[id]);
      } else {
        unlinked_.abortedWrites.push_back(
            {step.item, values[id], step.position, log_.history.names.txnNumbers[step.txn]});
      }
    }
    log_.aborted += std::erase_if(unlinked_.uncertain, [&](TxnId txn) { return fates_[txn] == Fate::RolledBack; });
  }

  void place() {
    IdVector<StepId, uint32_t>& places = log_.history.recording->listPlace;
    places.reserve(steps_.capacity());
    for (const Step& step : steps_) places.push_back(isAppend(step) ? none : 0);
    for (const std::vector<Seen>& order : orders_) {
      for (uint32_t i = 0; i < order.size(); ++i) places[order[i].write] = i + 1;
    }
  }

  UnlinkedLog& unlinked_;
  Log& log_ = unlinked_.log;
  const IdVector<StepId, Step>& steps_ = log_.history.steps;
  ValueTable<KeyOfStep> appends_{KeyOfStep{unlinked_, true}};
  ValueTable<KeyOfAborted> aborted_{KeyOfAborted{unlinked_.abortedWrites}};
  /// The values that are appended to one list twice, each with a position of that.
  std::map<std::pair<ItemId, Atom>, uint32_t> twins_;
  /// The appends whose twin does not fail either.
  ankerl::unordered_dense::set<StepId> liveTwins_;
  /// Each append's transaction's append to that list before it.
  IdVector<StepId, StepId> earlier_;
  IdVector<StepId, const Branch*> lastBranchWith_;
  std::vector<const Branch*> lastBranchWithAborted_;
  IdVector<TxnId, Fate> fates_;
  IdVector<ItemId, std::vector<Seen>> orders_;
};

}  // namespace

std::vector<Appenders> orderLists(UnlinkedLog& unlinked) {
  while (true) {
    if (std::optional<std::vector<Appenders>> all = ListMerger(unlinked).run()) return std::move(*all);
  }
}

}  // namespace serialab::import
