#pragma once

#include "program/as_written.hpp"
#include "sim/schema.hpp"

namespace serialab::sim {

/// A written step: a statement that takes a position.
enum class OpId : uint32_t {};
/// A start mark, lock step or validation. It takes no position, but it arrives, and queues, like a step.
enum class ControlId : uint32_t {};
/// One read or write that a written step stands for.
enum class AccessId : uint32_t {};
/// A transaction together with an item that it touches. This names its lock on the item, and its version of it.
enum class UseId : uint32_t {};

inline constexpr OpId noOp{none};
inline constexpr ControlId noControl{none};
inline constexpr AccessId noAccess{none};
inline constexpr UseId noUse{none};

template <class Id>
constexpr Id after(Id id, uint32_t distance = 1) {
  return Id{indexOf(id) + distance};
}

/// The ids from `first` up to, but without, `stop`.
template <class Id>
struct IdSpan {
  Id first{};
  Id stop{};
  typename IdRange<Id>::Iterator begin() const { return {indexOf(first)}; }
  typename IdRange<Id>::Iterator end() const { return {indexOf(stop)}; }
  uint32_t size() const { return indexOf(stop) - indexOf(first); }
};

struct Op {
  TxnId txn;
  uint32_t statement;
  IdSpan<AccessId> accesses;
};

struct ControlStep {
  TxnId txn;
  uint32_t statement;
  OpId before;              ///< The step that follows it. After the transaction's end, that is the `stop` of its steps.
  bool trails = false;      ///< Whether it serves the step before it, as an unlock does, and not that one.
  std::vector<UseId> uses;  ///< What a lock step covers.
};

struct PlannedAccess {
  TxnId txn;
  ItemId item;
  UseId use;
  bool isWrite;
  bool exclusive;  ///< A write, or a read that announces one: `for update`, or the first half of an update.
};

struct Use {
  TxnId txn;
  ItemId item;
  AccessId lastAccess = noAccess;
  ControlId lastUnlock = noControl;
  bool exclusive = false;          ///< Whether any of its accesses or lock requests is.
  bool typed = false;              ///< Whether a lock step names it, or a part of it.
  UseId parent = noUse;            ///< Where locks count: its transaction's use of the whole that contains the item.
  LockMode mode = LockMode::None;  ///< There too: what all that its transaction may ask for comes to.
};

struct LockNeed {
  UseId use;
  LockMode mode;
};

struct PlannedTxn {
  IdSpan<OpId> ops;
  IdSpan<AccessId> accesses;
  IdSpan<UseId> uses;
  IdSpan<ControlId> controls;
  ControlId validation = noControl;
  OpId requestsUntil{};  ///< Its typed lock requests are all made before this step.
  /// Its neighbours in its session.
  TxnId previous = noTxn;
  TxnId following = noTxn;
  uint32_t timestamp = 0;  ///< Its rank from 1, where a convention fixes it.
  bool mayAbort = false;   ///< Whether it has a step that asks to.
};

/// Whether an item is in the database. A variable or predicate is not, nor a stand-in for an empty predicate's members.
inline bool isStored(const Item& item) {
  return item.kind == ItemKind::Data || (item.kind == ItemKind::Membership && item.member != item.predicate);
}

/// A predicate's memberships, in the order of their members' names.
std::vector<ItemId> membershipsByName(const Program& program, ItemId predicate);

/// A program with a dense id for everything that a run can touch, so that a run's state is a few flat arrays.
/// Every copy of a simulation shares it. Each transaction of the program must have an end.
struct Plan {
  /// What only some protocols need.
  struct Extras {
    bool schema = false;
    bool lockSteps = false;
    bool validations = false;
  };
  /// Throws InputError if the program is too large.
  Plan(const Program& program, Extras extras);

  const PlannedTxn& operator[](TxnId txn) const { return txns[txn]; }
  const Op& operator[](OpId op) const { return ops[op]; }
  const ControlStep& operator[](ControlId control) const { return controls[control]; }
  const PlannedAccess& operator[](AccessId access) const { return accesses[access]; }
  const Use& operator[](UseId use) const { return uses[use]; }
  const Statement& statement(OpId op) const { return program.transactions[ops[op].txn][ops[op].statement]; }
  const Statement& statement(ControlId control) const {
    return program[{controls[control].txn, controls[control].statement}];
  }
  uint32_t itemCount() const { return program.names.items.size(); }
  /// The first uses belong to no transaction: they are the items' initial versions.
  static UseId initialVersion(ItemId item) { return UseId{indexOf(item)}; }
  /// A timestamp's rank as the user knows it.
  int64_t timestampLabel(uint32_t rank) const;

  const Program& program;
  IdVector<TxnId, PlannedTxn> txns;
  IdVector<OpId, Op> ops;
  IdVector<ControlId, ControlStep> controls;
  IdVector<AccessId, PlannedAccess> accesses;
  IdVector<UseId, Use> uses;
  /// Where locks count: the lock that each access needs, which for a step on a whole is on that whole.
  IdVector<AccessId, LockNeed> needs;
  /// The written steps in the order of the schedule.
  std::vector<OpId> schedule;
  /// The timestamps that a convention fixes, ascending; empty if they go by arrival.
  std::vector<int64_t> timestamps;
  /// False if no value is ever known, so that none needs to be tracked.
  bool hasValues = false;
  bool hasMarks = false;
  /// Whether there are lock steps and they count.
  bool hasLockSteps = false;
  /// The same for a hierarchy, for any lock modes besides S and X, and for validation steps.
  bool hasHierarchy = false;
  bool hasOtherModes = false;
  bool hasValidations = false;
  /// Whether a lock step that counts is an unlock, or stands for an access.
  bool hasUnlocksOrStandIns = false;
  /// Only for a database.
  std::optional<Schema> schema;
  /// If set, each read sees what it sees there. That needs the steps to take effect in the order written.
  const Execution* script = nullptr;
};

}  // namespace serialab::sim
