#pragma once

#include <algorithm>

#include "import/log.hpp"

namespace serialab::import {

/// Numbers atoms in the order in which they first appear.
class Numbering {
 public:
  uint32_t size() const { return size_; }

  uint32_t of(Atom atom) {
    const auto code = static_cast<uint64_t>(atom);
    uint32_t& number = code < small_.size() ? small_[code] : slotOf(code);
    if (number == none) number = size_++;
    return number;
  }

 private:
  uint32_t& slotOf(uint64_t code);

  std::vector<uint32_t> small_;
  ankerl::unordered_dense::map<uint64_t, uint32_t> large_;
  uint32_t size_ = 0;
};

struct AbortedWrite {
  ItemId item;
  Atom value;
  uint32_t position;
  std::optional<uint64_t> txnNumber;
  Atom process = nil;
};

/// What some reads of a list show, each of which begins or continues the others.
struct Branch {
  ItemId item;
  std::vector<Atom> elements;
  /// For each element, the position of the first read that has it.
  std::vector<uint32_t> seenAt;
};

/// A read that sees the beginning of a branch.
struct ListRead {
  uint32_t branch;
  uint32_t length;
  /// How many of the last elements are the reader's own.
  uint32_t ownAppends;
};

/// A log whose reads have values but no sources yet. Each transaction's reads and writes are next to each other.
/// The value of a read of a list is its index in `listReads`, or nil, and such reads precede their transaction's
/// appends.
struct UnlinkedLog {
  ItemId itemOf(Atom key) {
    const uint32_t item = keys.of(key);
    if (item == log.history.itemCount()) addItem(key);
    return ItemId{item};
  }

  void addItem(Atom key);
  bool hasLists() const { return std::ranges::count(isList, 1) > 0; }

  [[gnu::always_inline]] void add(Step step, Atom value) {
    log.history.steps.push_back(step);
    log.values.push_back(value);
  }

  Log log;
  Atom initialValue = nil;
  Numbering keys;
  std::vector<AbortedWrite> abortedWrites;
  /// Those that may or may not have committed. They have no end, and only a compare-and-set has a read.
  std::vector<TxnId> uncertain;
  IdVector<ItemId, uint8_t> isList;
  std::vector<Branch> branches;
  std::vector<ListRead> listReads;
};

/// The places in a file that call for the same notice, which is given once.
class RepeatedNotice {
 public:
  bool empty() const { return count_ == 0; }

  void add(uint32_t position) {
    ++count_;
    first_ = std::min(first_, position);
  }

  /// The message is about the first place. Says nothing if there is none.
  void report(Log& log, std::string message) const;

 private:
  uint32_t count_ = 0;
  uint32_t first_ = none;
};

/// A word of the file, for a message.
std::string quoted(std::string_view word);
/// A message, and the byte that it is about.
[[noreturn]] void refuse(size_t at, std::string message);
[[noreturn]] void refuseMoreSteps(size_t at);

/// A file that lists one session after another says nothing of time, but the sessions most likely ran side by side.
/// This gives the transactions their ids in that order.
void interleaveSessions(History& history);

/// Each refuses a file in which no step is committed, since every level would hold.
void readPlume(const Text& text, UnlinkedLog& unlinked);
void readDbcop(const Text& text, UnlinkedLog& unlinked);
void readJepsen(const Text& text, UnlinkedLog& unlinked);
/// Gives each read its source.
void link(UnlinkedLog& unlinked);
/// Lets each compare-and-set of unknown outcome do nothing. The log is linked.
void addEpilogue(UnlinkedLog& unlinked);

}  // namespace serialab::import
