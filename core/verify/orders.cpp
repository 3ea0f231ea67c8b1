// Checks an order by running the transactions in it.
#include <algorithm>

#include "verify/subject.hpp"

namespace serialab::verify {
namespace {

using enum Property;

constexpr int64_t mostWork = 50'000'000;

class OrderCheck {
 public:
  OrderCheck(const View& view, const SerialOrder& order)
      : view_(view),
        subject_(view.subject),
        moments_(order.moments),
        chosen_(order.sources),
        begin_(subject_.history.txnCount(), none),
        commit_(subject_.history.txnCount(), none) {}

  bool runWithoutSessions() { return placesEveryoneOnce() && replays(); }

  Opinion run() {
    if (!placesEveryoneOnce() || (isLevel(view_.property) && !(keepsSessions() && keepsLists())))
      return Opinion::Rejected;
    switch (view_.property) {
      case Csr:
        return opinionOf(keepsConflicts(true));
      case Ocsr:
        return opinionOf(keepsConflicts(true) && keepsRealTime(view_.soonest));
      case Mcsr:
        return opinionOf(keepsConflicts(false));
      case Timestamp:
        return opinionOf(keepsConflicts(true) &&
                         std::ranges::is_sorted(moments_, {}, [&](Moment m) { return timestampOf(subject_, m.txn); }));
      case Vsr:
      case Fsr:
      case Mvsr:
      case Prefix:
      case Serializable:
        return opinionOf(replays());
      case SnapshotIsolation:
        return opinionOf(replays() && keepsWritersApart());
      case StrictSerializable:
        return opinionOf(replays() && keepsRealTime(view_.latest));
      default:
        return isLevel(view_.property) ? seesWhatItMust() : Opinion::Rejected;
    }
  }

 private:
  bool placesEveryoneOnce() {
    for (uint32_t i = 0; i < moments_.size(); ++i) {
      const auto [txn, snapshot] = moments_[i];
      if (!view_.has(txn) || commit_[txn] != none || (snapshot && !view_.hasSnapshots())) return false;
      if (snapshot && begin_[txn] != none) return false;
      begin_[txn] = std::min(begin_[txn], i);
      if (!snapshot) commit_[txn] = i;
    }
    for (TxnId txn : subject_.history.txns()) {
      if (view_.has(txn) && commit_[txn] == none) return false;
    }
    return true;
  }

  bool keepsSessions() const {
    for (const std::vector<TxnId>& session : subject_.history.sessions) {
      uint32_t free = 0;
      for (TxnId txn : session) {
        if (!view_.has(txn)) continue;
        if (begin_[txn] < free) return false;
        free = commit_[txn];
      }
    }
    return true;
  }

  bool keepsLists() const {
    if (!subject_.history.recording || subject_.history.recording->listPlace.empty()) return true;
    IdVector<ItemId, uint32_t> lastPlace(subject_.history.itemCount());
    for (auto [txn, snapshot] : moments_) {
      for (StepId id : subject_.stepsBy[txn]) {
        const uint32_t place = subject_.listPlace(id);
        if (!snapshot && place != 0 && std::exchange(lastPlace[subject_[id].item], place) > place) return false;
      }
    }
    return true;
  }

  /// All of them, or only those of a read with a later write.
  bool keepsConflicts(bool all) const {
    for (ItemId item : subject_.history.names.items.ids()) {
      uint32_t latestReader = 0;
      uint32_t latestWriter = 0;
      for (StepId id : subject_.stepsOn[item]) {
        if (!view_.has(id)) continue;
        const uint32_t place = commit_[subject_[id].txn];
        if ((all && place < latestWriter) || (subject_[id].isWrite() && place < latestReader)) return false;
        uint32_t& latest = subject_[id].isWrite() ? latestWriter : latestReader;
        latest = std::max(latest, place);
      }
    }
    return true;
  }

  bool keepsRealTime(const Ends& ends) const {
    StepId latestBeginning{};
    return std::ranges::all_of(moments_, [&](Moment moment) {
      latestBeginning = std::max(latestBeginning, subject_.first(moment.txn));
      return Time{latestBeginning} <= ends[moment.txn];
    });
  }

  bool isRight(StepId read, StepId seen) const {
    if (view_.property == Mvsr) return seen == noStep || seen < read;
    if (view_.comparesWriters()) return subject_.txnOf(seen) == subject_.txnOf(view_.source[read]);
    return seen == view_.source[read] || subject_.maySee(read, seen);
  }

  bool replays() const {
    IdVector<ItemId, StepId> stored(subject_.history.itemCount(), noStep);
    for (uint32_t i = 0; i < moments_.size(); ++i) {
      const TxnId txn = moments_[i].txn;
      for (StepId id : subject_.stepsBy[txn]) {
        if (begin_[txn] != i || !view_.mustKeep(id)) continue;
        const StepId own = subject_.ownWriteBefore(id);
        if (!isRight(id, own != noStep ? own : stored[subject_[id].item])) return false;
      }
      for (StepId id : subject_.stepsBy[txn]) {
        if (commit_[txn] == i && subject_[id].isWrite()) stored[subject_[id].item] = id;
      }
    }
    return (view_.property != Vsr && view_.property != Fsr) || stored == view_.finalWrite;
  }

  bool keepsWritersApart() const {
    IdVector<ItemId, uint32_t> committedAt(subject_.history.itemCount());
    for (auto [txn, snapshot] : moments_) {
      for (StepId id : subject_.stepsBy[txn]) {
        if (snapshot || !subject_.isLastWrite(id)) continue;
        if (std::exchange(committedAt[subject_[id].item], commit_[txn]) > begin_[txn]) return false;
      }
    }
    return true;
  }

  /// The axioms of the three weak levels: no writer that the reader must see lies after the source.
  Opinion seesWhatItMust() {
    source_ = view_.source;
    for (auto [read, write] : chosen_) {
      if (!subject_.exists(read) || (write != noStep && !subject_.exists(write)) || !subject_.maySee(read, write))
        return Opinion::Rejected;
      source_[read] = write;
    }
    Groups<ItemId, TxnId>::Entries entries;
    for (Moment moment : moments_) {
      for (StepId id : subject_.stepsBy[moment.txn]) {
        if (subject_.isLastWrite(id)) entries.emplace_back(subject_[id].item, moment.txn);
      }
    }
    const Groups<ItemId, TxnId> writers(subject_.history.itemCount(), entries);
    const auto placeOf = [&](TxnId txn) { return txn == noTxn ? -1 : int64_t{commit_[txn]}; };
    for (StepId id : subject_.history.steps.ids()) {
      if (!view_.mustKeep(id)) continue;
      Step read = subject_[id];
      read.source = source_[id];
      if (subject_.ownWriteBefore(id) != noStep) {
        if (read.source != subject_.ownWriteBefore(id)) return Opinion::Rejected;
        continue;
      }
      if (read.source != noStep && (!view_.has(read.source) || !subject_.isLastWrite(read.source)))
        return Opinion::Rejected;
      const int64_t sourcePlace = placeOf(subject_.txnOf(read.source));
      if (sourcePlace >= placeOf(read.txn)) return Opinion::Rejected;
      const auto later = writers[read.item];
      for (auto rival = std::ranges::upper_bound(later, sourcePlace, {}, placeOf);
           rival != later.end() && commit_[*rival] < commit_[read.txn]; ++rival) {
        if (mustSee(id, *rival)) return Opinion::Rejected;
        if (work_ > mostWork) return Opinion::Unchecked;
      }
    }
    return Opinion::Accepted;
  }

  bool mustSee(StepId read, TxnId rival) {
    std::vector<TxnId> seen{subject_[read].txn};
    visitedBy_.resize(commit_.size());
    ++search_;
    for (size_t i = 0; i < seen.size() && (i == 0 || view_.property == Causal); ++i) {
      const TxnId reader = seen[i];
      if (view_.property != ReadCommitted && subject_.inSessionOrder(rival, reader)) return true;
      const auto observe = [&](TxnId txn) {
        const bool mayLeadToRival = txn != noTxn && view_.has(txn) && commit_[txn] >= commit_[rival];
        if (mayLeadToRival && std::exchange(visitedBy_[txn], search_) != search_) seen.push_back(txn);
      };
      for (StepId id : subject_.stepsBy[reader]) {
        if (view_.property != ReadCommitted || id < read) observe(subject_.txnOf(source_[id]));
      }
      if (view_.property == Causal) observe(subject_.sessionPredecessor(reader));
      work_ += 1 + subject_.stepsBy[reader].size();
    }
    return visitedBy_[rival] == search_;
  }

  const View& view_;
  const Subject& subject_;
  const std::vector<Moment>& moments_;
  const std::vector<StepPair>& chosen_;
  IdVector<StepId, StepId> source_;  ///< For the weak levels.
  IdVector<TxnId, uint32_t> begin_;
  IdVector<TxnId, uint32_t> commit_;
  IdVector<TxnId, uint32_t> visitedBy_;
  uint32_t search_ = 0;
  int64_t work_ = 0;
};

}  // namespace

Opinion checkOrder(const View& view, const SerialOrder& order) { return OrderCheck(view, order).run(); }

bool replays(const View& view, const SerialOrder& order) { return OrderCheck(view, order).runWithoutSessions(); }

}  // namespace serialab::verify
