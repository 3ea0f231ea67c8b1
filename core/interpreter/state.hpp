#pragma once

#include "interpreter/defined.hpp"
#include "interpreter/needs.hpp"
#include "model/lists.hpp"
#include "protocol/mechanism/version_store.hpp"

namespace serialab::interpreter {

using sim::AccessId;
using sim::Decision;
using sim::noUse;
using sim::Plan;
using sim::Simulation;
using sim::Status;
using sim::UseId;

/// A definition, with what is worked out once for all of its runs.
struct Prepared final : protocol::DefinedType {
  explicit Prepared(std::shared_ptr<const Definition> given);
  std::unique_ptr<sim::Protocol> start(const Plan& plan) const override;

  Needs needs;
  std::vector<sim::Rule> rules;  ///< By instruction.
  bool waits;
  std::string orderSentence;
};

/// The members of a set; or each key of a field with keys, ascending, followed by its value.
using Members = std::vector<int64_t>;

/// What all copies of one run have in common.
struct Shared {
  /// Throws InputError if the run would take too much memory.
  Shared(const Prepared& prepared, const Plan& plan);

  /// How many there are of a kind. `init` follows the plan's transactions.
  uint32_t countOf(Kind owner) const { return counts[indexOf(owner)]; }
  int64_t init() const { return countOf(Kind::Txn) - 1; }

  const Prepared& prepared;
  const Definition& definition;
  const Plan& plan;
  std::array<uint32_t, ownerCount> counts;
  /// Where a field's cells or lists begin. It has one for each of its owners.
  IdVector<FieldId, uint32_t> firsts;
  uint32_t cellCount = 0;
  uint32_t listCount = 0;
  uint64_t mostWork;
  uint64_t mostMembers;

  uint64_t work = 0;  ///< Of all copies.
  // Scratch space.
  Members stack;
  std::vector<uint64_t> marks;
  uint64_t mark = 0;
};

/// All that a definition can change. Each value is a number (program/definition.hpp).
class Store {
 public:
  explicit Store(std::shared_ptr<Shared> shared);

  Shared& shared() const { return *shared_; }
  int64_t& cell(FieldId field, int64_t owner) { return cells_[shared_->firsts[field] + owner]; }
  Members& list(FieldId field, int64_t owner) { return lists_[shared_->firsts[field] + owner]; }
  /// Gives it the value that it was declared with.
  void reset(FieldId field, int64_t owner);
  int64_t lookUp(FieldId field, int64_t owner, int64_t key);
  void enter(FieldId field, int64_t owner, int64_t key, int64_t value);
  void replace(Members& list, std::span<const int64_t> members);
  int64_t takeLast(Members& list);
  /// Counts what is kept elsewhere against the limit.
  void occupy(uint32_t members) { members_ += members; }

  /// A unit is about one node of an expression, or one member of a set.
  void spend(uint64_t units) {
    work_ += units;
    shared_->work += units;
  }
  bool hasWorkLeft() const { return work_ <= shared_->mostWork; }
  bool hasRoom() const { return members_ <= shared_->mostMembers; }
  uint64_t size() const { return cells_.size() + lists_.size() + members_; }

 private:
  std::shared_ptr<Shared> shared_;
  std::vector<int64_t> cells_;
  std::vector<Members> lists_;
  uint64_t members_ = 0;
  uint64_t work_ = 0;
};

enum class Line : uint8_t { Active };

/// The fields, and what the built-in values need beyond the scheduler's state.
struct State {
  Store store;
  /// The version that a read was given. Any other access that the attempt has come to has its own, and the rest noUse.
  IdVector<AccessId, UseId> chosen;
  Lists<Line, TxnId> active;  ///< In the order in which they began.
  TxnId committing = noTxn;   ///< While its `on commit` runs.
  TxnId aboutToWait = noTxn;  ///< While the others' conditions are tried, to see whether that is a deadlock.
};

}  // namespace serialab::interpreter
