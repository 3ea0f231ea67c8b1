// Finds the write that each read saw, from its value. The writes that may be read are tried first: those that a
// transaction leaves behind and does not take back. Only if none has the value is a read given one that shows why not.
#include <algorithm>
#include <map>

#include "import/link.hpp"

namespace serialab::import {
namespace {

class Linker {
 public:
  Linker(UnlinkedLog& unlinked, std::vector<Appenders> appenders)
      : unlinked_(unlinked), appenders_(std::move(appenders)), isReplaced_(stepCount_) {
    for (const Rollback& each : log_.rollbacks) abortedTxns_[log_.history.names.txnNumbers[each.txn]] = each.txn;
  }

  void run() {
    linkOwnWrites();
    indexWrites();
    for (const ReadFlaw& flaw : log_.flaws) flawedReads_.insert(flaw.read);
    for (StepId id : IdRange<StepId>{stepCount_}) {
      if (!steps_[id].isRead()) continue;
      const StepId source = isList_[steps_[id].item] == 0 ? registerSource(id) : listSource(id);
      steps_[id].source = source;
    }
    finish();
  }

 private:
  /// For now, each read's source is its transaction's latest earlier write of the item.
  void linkOwnWrites() {
    IdVector<ItemId, StepId> latest(log_.history.itemCount(), noStep);
    StepId first{};
    for (StepId id : steps_.ids()) {
      Step& step = steps_[id];
      if (step.txn != steps_[first].txn) first = id;
      if (step.isEnd()) continue;
      StepId& write = latest[step.item];
      const bool isOwn = write != noStep && write >= first;
      if (step.isWrite()) {
        if (isOwn) isReplaced_[write] = 1;
        write = id;
      } else if (isOwn) {
        step.source = write;
      }
    }
  }

  void indexWrites() {
    for (StepId id : steps_.ids()) {
      if (!steps_[id].isWrite() || isList_[steps_[id].item] != 0) continue;
      uint32_t& entry = writes_(steps_[id].item, log_.values[id]);
      const bool isInitial = log_.values[id] == unlinked_.initialValue;
      if (entry == none || isReplaced_[StepId{entry}] != 0) entry = indexOf(id);
      if (isReplaced_[id] != 0 || (entry == indexOf(id) && !isInitial)) continue;
      const auto [set, isNew] = setOfWrite_.try_emplace(StepId{entry}, recording_.sourceSets.size());
      if (isNew) recording_.sourceSets.push_back({StepId{entry}});
      if (entry != indexOf(id)) recording_.sourceSets[set->second].push_back(id);
    }
    for (std::vector<StepId>& set : recording_.sourceSets) {
      if (log_.values[set[0]] == unlinked_.initialValue) set.push_back(noStep);
    }
    for (uint32_t i = 0; i < unlinked_.abortedWrites.size(); ++i)
      aborted_(unlinked_.abortedWrites[i].item, unlinked_.abortedWrites[i].value) = i;
  }

  StepId registerSource(StepId id) {
    const Step read = steps_[id];
    const Atom value = log_.values[id];
    if (read.source != noStep && log_.values[read.source] == value) return read.source;
    if (value == unlinked_.initialValue && setOfWrite_.empty()) return noStep;
    const StepId write{writes_(read.item, value)};
    if (value == unlinked_.initialValue && (write == noStep || isReplaced_[write] != 0)) return noStep;
    if (write == noStep) {
      const uint32_t aborted = aborted_(read.item, value);
      return aborted != none ? abortedWrite(aborted)
                             : unexplained(read, {ReadFlaw::Kind::Unwritten, read.position, value});
    }
    if (read.source != noStep) return write;
    if (const auto set = setOfWrite_.find(write); set != setOfWrite_.end()) return sourceAmong(set->second, id);
    return steps_[write].txn == read.txn ? dirtySource(read, write) : write;
  }

  /// Another transaction's aborted or replaced write of the value that the reader itself writes later, if there is one.
  StepId dirtySource(const Step& read, StepId own) {
    const Atom value = log_.values[own];
    if (aborted_(read.item, value) != none) return abortedWrite(aborted_(read.item, value));
    if (!replaced_) {
      replaced_.emplace();
      for (StepId id : IdRange<StepId>{stepCount_}) {
        if (isReplaced_[id] != 0) (*replaced_)[{steps_[id].item, log_.values[id]}].push_back(id);
      }
    }
    const std::vector<StepId>& writes = (*replaced_)[{read.item, value}];
    if (writes.empty()) return own;
    // The reader's writes are next to each other, so any other is at an end.
    return steps_[writes.front()].txn != read.txn ? writes.front() : writes.back();
  }

  StepId sourceAmong(uint32_t set, StepId read) {
    const std::vector<StepId>& sources = recording_.sourceSets[set];
    const auto isOwn = [&](StepId write) { return log_.history.txnOf(write) == steps_[read].txn; };
    if (sources.size() > 2 || std::ranges::none_of(sources, isOwn)) {
      recording_.sourceSetOf.resize(stepCount_, none);
      recording_.sourceSetOf[read] = set;
    }
    return *std::ranges::find_if_not(sources, isOwn);
  }

  StepId listSource(StepId id) {
    const Step read = steps_[id];
    if (!flawedReads_.empty() && flawedReads_.contains(read.position))
      return addAborted(read.item, nil, read.position, standIn());
    if (log_.values[id] == nil) return noStep;
    const auto [branch, length, ownAppends] = unlinked_.listReads[static_cast<uint64_t>(log_.values[id])];
    const auto& [writes, txns, flaw] = appenders_[branch];
    if (length > writes.size()) return unexplained(read, {flaw->kind, read.position, flaw->value, flaw->other});
    const std::span seen(writes.data(), length - ownAppends);
    // The worst fault counts: a read of the future violates every level, and a dirty read all but one.
    size_t dirty = none;
    for (size_t i = 0; i < seen.size(); ++i) {
      if (txns[i] == noTxn) dirty = i;
      if (txns[i] == read.txn) return seen[i];
    }
    if (dirty != none) return abortedWrite(aborted_(read.item, unlinked_.branches[branch].elements[dirty]));
    return seen.empty() ? noStep : seen.back();
  }

  StepId unexplained(const Step& read, ReadFlaw flaw) {
    log_.flaws.push_back(flaw);
    return addAborted(read.item, flaw.value, read.position, standIn());
  }

  /// The step for one of the unlinked log's aborted writes.
  StepId abortedWrite(uint32_t index) {
    const auto [entry, isNew] = stepOfAborted_.try_emplace(index);
    const AbortedWrite& write = unlinked_.abortedWrites[index];
    if (write.process != nil) log_.abortedBy[write.position] = write.process;
    if (isNew)
      entry->second =
          addAborted(write.item, write.value, write.position, abortedTxn(write.txnNumber.value_or(unusedNumber())));
    return entry->second;
  }

  uint64_t unusedNumber() {
    if (unusedNumber_ == 0) {
      for (uint64_t number : log_.history.names.txnNumbers) unusedNumber_ = std::max(unusedNumber_, number + 1);
      for (const AbortedWrite& write : unlinked_.abortedWrites)
        unusedNumber_ = std::max(unusedNumber_, write.txnNumber.value_or(0) + 1);
    }
    return unusedNumber_;
  }

  TxnId standIn() { return recording_.standIn = abortedTxn(unusedNumber() + 1); }

  TxnId abortedTxn(uint64_t number) {
    const auto [entry, isNew] = abortedTxns_.try_emplace(number);
    if (isNew) entry->second = log_.history.names.txnNumbers.add(number);
    return entry->second;
  }

  StepId addAborted(ItemId item, Atom value, uint32_t position, TxnId txn) {
    unlinked_.add({StepKind::Write, txn, item, noStep, position}, value);
    return StepId(steps_.size() - 1);
  }

  /// Whether some read may have seen a write of each transaction.
  IdVector<TxnId, bool> observed() const {
    IdVector<TxnId, bool> isObserved(log_.history.txnCount());
    const auto observe = [&](StepId write) {
      if (write != noStep) isObserved[steps_[write].txn] = true;
    };
    std::vector<bool> isSetRead(recording_.sourceSets.size());
    for (StepId id : IdRange<StepId>{stepCount_}) {
      if (steps_[id].isRead()) observe(steps_[id].source);
      const uint32_t set = log_.history.sourceSetOf(id);
      if (set == none || isSetRead[set]) continue;
      isSetRead[set] = true;
      std::ranges::for_each(recording_.sourceSets[set], observe);
    }
    for (const Appenders& each : appenders_) std::ranges::for_each(each.writes, observe);
    return isObserved;
  }

  // A transaction that is kept only because it may be a source does no harm if it is not one: it can go last.
  void finish() {
    const IdVector<TxnId, bool> isObserved = unlinked_.uncertain.empty() ? IdVector<TxnId, bool>{} : observed();
    for (TxnId txn : unlinked_.uncertain) {
      if (isObserved[txn]) continue;
      unlinked_.add({StepKind::Abort, txn}, nil);
      ++log_.dropped;
    }
    for (const auto& [number, txn] : abortedTxns_) unlinked_.add({StepKind::Abort, txn}, nil);
    log_.committed = log_.history.txnCount() - log_.dropped - abortedTxns_.size();
    if (!recording_.sourceSetOf.empty()) recording_.sourceSetOf.resize(steps_.size(), none);
    if (unlinked_.hasLists()) recording_.listPlace.resize(steps_.size());
  }

  UnlinkedLog& unlinked_;
  std::vector<Appenders> appenders_;  ///< By branch.
  Log& log_ = unlinked_.log;
  IdVector<StepId, Step>& steps_ = log_.history.steps;
  Recording& recording_ = *log_.history.recording;
  uint32_t stepCount_ = steps_.size();  ///< Of the steps that were there to begin with.
  IdVector<StepId, uint8_t> isReplaced_;
  ValueTable<KeyOfStep> writes_{KeyOfStep{unlinked_, false}};
  ValueTable<KeyOfAborted> aborted_{KeyOfAborted{unlinked_.abortedWrites}};
  /// By the write that the table has for a value.
  ankerl::unordered_dense::map<StepId, uint32_t> setOfWrite_;
  const IdVector<ItemId, uint8_t>& isList_ = unlinked_.isList;
  /// Made when it is first needed.
  std::optional<std::map<std::pair<ItemId, Atom>, std::vector<StepId>>> replaced_;
  ankerl::unordered_dense::set<uint32_t> flawedReads_;
  ankerl::unordered_dense::map<uint32_t, StepId> stepOfAborted_;
  ankerl::unordered_dense::map<uint64_t, TxnId> abortedTxns_;
  uint64_t unusedNumber_ = 0;
};

}  // namespace

void link(UnlinkedLog& unlinked) {
  Linker(unlinked, unlinked.hasLists() ? orderLists(unlinked) : std::vector<Appenders>{}).run();
}

}  // namespace serialab::import
