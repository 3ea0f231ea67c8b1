#pragma once

#include <optional>

#include "model/ids.hpp"
#include "model/names.hpp"

namespace serialab {

/// Empty when unknown, which is enough for every verdict.
using Value = std::optional<int64_t>;

enum class StepKind : uint8_t { Read, Write, Commit, Abort };

struct Step {
  StepKind kind;
  TxnId txn;
  ItemId item = noItem;
  /// Of a read: the write that it sees, or noStep for the initial state.
  StepId source = noStep;
  /// Which written step this comes from. One that touches several items (a predicate read, an insert, an
  /// update) becomes several neighbouring steps with one position.
  uint32_t position = 0;

  bool isRead() const { return kind == StepKind::Read; }
  bool isWrite() const { return kind == StepKind::Write; }
  bool isEnd() const { return kind == StepKind::Commit || kind == StepKind::Abort; }
};

enum class LockKind : uint8_t { Shared, Exclusive, Unlock, UnlockShared, UnlockExclusive };

struct LockStep {
  LockKind kind;
  TxnId txn;
  ItemId item;  ///< May be a predicate, which stands for all of its memberships.
  uint32_t stepsBefore;
};

struct TxnPair {
  TxnId before;
  TxnId after;
  auto operator<=>(const TxnPair&) const = default;
};

struct VersionPair {
  ItemId item;
  TxnId older;  ///< May be noTxn.
  TxnId newer;
};

/// What happened: the steps in their order, each read linked to a particular write.
/// A transaction may have no end, and even no step.
struct History {
  Names names;
  IdVector<StepId, Step> steps;
  std::vector<std::vector<TxnId>> sessions;
  /// As far as it is known. It has no cycle; the order of the writes settles the rest.
  std::vector<VersionPair> versionOrder;
  std::vector<LockStep> locks;
  /// Whether the author said which version some read sees.
  bool versionsNamed = false;

  uint32_t txnCount() const { return names.txnNumbers.size(); }
  uint32_t itemCount() const { return names.items.size(); }
  IdRange<TxnId> txns() const { return names.txnNumbers.ids(); }
  TxnId txnOf(StepId step) const { return step == noStep ? noTxn : steps[step].txn; }
  /// Whether this is the last of the steps that one written step became.
  bool endsPosition(StepId step) const {
    return indexOf(step) + 1 == steps.size() || steps[StepId{indexOf(step) + 1}].position != steps[step].position;
  }
};

}  // namespace serialab
