#include "sim/plan.hpp"

#include <algorithm>

#include "model/groups.hpp"

namespace serialab::sim {
namespace {

constexpr size_t mostAccesses = 2'000'000;

template <class Id, class T>
Id nextId(const IdVector<Id, T>& table) {
  return Id{static_cast<uint32_t>(table.size())};
}

class Planner {
 public:
  Planner(Plan& plan, Plan::Extras extras) : plan_(plan), program_(plan.program), extras_(extras) {
    for (ItemId item : program_.names.items.ids()) {
      latestUse_.add(plan.uses.add({noTxn, item}));
      plan.hasValues |= program_.initial[item].has_value();
    }
    if (!extras.lockSteps) return;
    plan.hasOtherModes = plan.hasHierarchy = !program_.leaves.empty();
    const auto memberOf = [&](uint32_t id) { return program_.names.items[ItemId{id}].member; };
    membershipsOf_ = {plan.itemCount(), plan.itemCount(), memberOf};
  }

  void addTxn(TxnId txn) {
    PlannedTxn planned{{nextId(plan_.ops)}, {nextId(plan_.accesses)}, {nextId(plan_.uses)}, {nextId(plan_.controls)}};
    bool followsStep = false;
    for (uint32_t index = 0; const Statement& statement : program_.transactions[txn]) {
      plan_.hasValues |= !statement.guard.empty() || !statement.value.empty() || statement.statedValue.has_value();
      planned.mayAbort |= statement.kind == StatementKind::Abort;
      const bool locks = extras_.lockSteps && statement.isLockStep();
      plan_.hasLockSteps |= locks;
      plan_.hasUnlocksOrStandIns |= locks && (statement.unlocks() || statement.standsForLock);
      plan_.hasOtherModes |= locks && statement.requestsLock() && statement.lock > LockKind::Exclusive;
      const bool validates = extras_.validations && statement.validates();
      plan_.hasValidations |= validates;
      if (validates) planned.validation = nextId(plan_.controls);
      plan_.hasMarks |= statement.kind == StatementKind::Begin;
      followsStep = statement.takesPosition() || (followsStep && !statement.leads());
      if (statement.takesPosition()) {
        addOp(txn, index, statement);
      } else if (locks || validates || statement.kind == StatementKind::Begin) {
        addControl({.txn = txn, .statement = index, .before = nextId(plan_.ops), .trails = followsStep}, statement);
        if (statement.requestsLock()) planned.requestsUntil = nextId(plan_.ops);
      }
      ++index;
    }
    planned.ops.stop = nextId(plan_.ops);
    planned.accesses.stop = nextId(plan_.accesses);
    planned.uses.stop = nextId(plan_.uses);
    planned.controls.stop = nextId(plan_.controls);
    plan_.txns.add(planned);
  }

 private:
  /// The use of a whole comes before those of its parts.
  UseId useOf(TxnId txn, ItemId item) {  // NOLINT(misc-no-recursion): a hierarchy's depth is limited.
    if (plan_[latestUse_[item]].txn == txn) return latestUse_[item];
    const ItemId whole = plan_.hasHierarchy ? program_.names.items[item].parent : noItem;
    const UseId parent = whole == noItem ? noUse : useOf(txn, whole);
    return latestUse_[item] = plan_.uses.add({.txn = txn, .item = item, .parent = parent});
  }

  /// The access needs its intention locks too.
  void addNeed(AccessId access, LockNeed need, bool isTyped) {
    plan_.needs.add(need);
    for (LockMode mode = need.mode; need.use != noUse; mode = intentionFor(mode)) {
      Use& use = plan_.uses[need.use];
      use.lastAccess = access;
      use.mode = joined(use.mode, mode);
      use.typed |= isTyped;
      need.use = use.parent;
    }
  }

  void addOp(TxnId txn, uint32_t index, const Statement& statement) {
    Op op{txn, index, {nextId(plan_.accesses)}};
    for (const auto [kind, item] : accesses(program_, statement)) {
      const UseId use = useOf(txn, item);
      const bool isWrite = kind == StepKind::Write;
      const bool exclusive = isWrite || statement.forUpdate || statement.kind == StatementKind::Update;
      plan_.uses[use].lastAccess = plan_.accesses.add({txn, item, use, isWrite, exclusive});
      plan_.uses[use].exclusive |= exclusive;
      if (!extras_.lockSteps) continue;
      const LockMode own = exclusive ? LockMode::Exclusive : LockMode::Shared;
      addNeed(plan_[use].lastAccess,
              {program_.isWhole(statement.item) ? useOf(txn, statement.item) : use,
               statement.standsForLock ? modeOf(statement.lock) : own},
              statement.standsForLock);
    }
    op.accesses.stop = nextId(plan_.accesses);
    // A database also passes the members that nothing changes.
    const bool scans = extras_.schema && statement.kind == StatementKind::Read;
    count(std::max<size_t>(op.accesses.size(), scans ? program_.memberships[statement.item].size() : 0), statement);
    plan_.ops.add(op);
  }

  /// A lock on a predicate covers its memberships, and one on an item covers the item and the item's memberships.
  void addControl(ControlStep control, const Statement& statement) {
    const ControlId id = plan_.controls.add(std::move(control));
    if (statement.kind != StatementKind::Lock) return;
    const auto cover = [&](ItemId item) {
      const UseId use = plan_.controls[id].uses.emplace_back(useOf(plan_[id].txn, item));
      for (UseId each = use; each != noUse; each = plan_[each].parent) plan_.uses[each].typed = true;
      if (statement.unlocks()) plan_.uses[use].lastUnlock = id;
      if (!statement.unlocks()) plan_.uses[use].mode = joined(plan_[use].mode, modeOf(statement.lock));
      plan_.uses[use].exclusive |= statement.lock == LockKind::Exclusive;
    };
    if (program_.names.items[statement.item].kind == ItemKind::Predicate) {
      std::ranges::for_each(program_.membershipsRead[statement.item], cover);
    } else {
      cover(statement.item);
      std::ranges::for_each(membershipsOf_[statement.item], cover);
    }
    count(plan_[id].uses.size(), statement);
  }

  void count(size_t accesses, const Statement& statement) {
    size_ += accesses;
    if (size_ <= mostAccesses) return;
    throw InputError{"A protocol can run at most 2,000,000 reads and writes, and this step goes past that.",
                     statement.span};
  }

  Plan& plan_;
  const Program& program_;
  Plan::Extras extras_;
  Groups<ItemId, ItemId> membershipsOf_;
  IdVector<ItemId, UseId> latestUse_;
  size_t size_ = 0;
};

void rankTimestamps(Plan& plan) {
  using enum Conventions::Timestamps;
  const Conventions& conventions = plan.program.conventions;
  if (conventions.timestamps != Number && conventions.timestamps != Given) return;
  const auto label = [&](TxnId txn) {
    return conventions.timestamps == Given ? conventions.givenTimestamps[txn]
                                           : static_cast<int64_t>(plan.program.names.txnNumbers[txn]);
  };
  for (TxnId txn : plan.txns.ids()) plan.timestamps.push_back(label(txn));
  std::ranges::sort(plan.timestamps);
  for (TxnId txn : plan.txns.ids()) {
    plan.txns[txn].timestamp = std::ranges::upper_bound(plan.timestamps, label(txn)) - plan.timestamps.begin();
  }
}

}  // namespace

std::vector<ItemId> membershipsByName(const Program& program, ItemId predicate) {
  const Names& names = program.names;
  std::vector<ItemId> all = program.memberships[predicate];
  sortByName(all, [&](ItemId entry) -> const std::string& { return names(names.items[entry].member); });
  return all;
}

Plan::Plan(const Program& program, Extras extras) : program(program) {
  if (extras.schema) schema.emplace(program);
  Planner planner(*this, extras);
  for (TxnId txn : program.transactions.ids()) planner.addTxn(txn);
  rankTimestamps(*this);
  for (const std::vector<TxnId>& session : program.sessions) {
    for (size_t at = 1; at < session.size(); ++at) {
      txns[session[at]].previous = session[at - 1];
      txns[session[at - 1]].following = session[at];
    }
  }

  IdVector<TxnId, uint32_t> taken(txns.size());
  for (StatementRef ref : positions(program)) schedule.push_back(after(txns[ref.txn].ops.first, taken[ref.txn]++));
}

int64_t Plan::timestampLabel(uint32_t rank) const {
  if (timestamps.empty() || rank == 0) return rank;
  const auto fixed = static_cast<uint32_t>(timestamps.size());
  return rank <= fixed ? timestamps[rank - 1] : timestamps.back() + (rank - fixed);
}

}  // namespace serialab::sim
