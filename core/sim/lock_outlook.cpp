#include "sim/lock_outlook.hpp"

#include <algorithm>

namespace serialab::sim {
namespace {

void addRequestsBefore(const Plan& plan, OpId op, std::vector<LockNeed>& needs) {
  for (ControlId control : plan[plan[op].txn].controls) {
    if (plan[control].before != op) continue;
    for (UseId use : plan[control].uses) needs.push_back({use, modeOf(plan.statement(control).lock)});
  }
}

/// Each with its intention locks, from the top of the hierarchy.
void addNeedsOf(const Plan& plan, OpId op, std::vector<LockNeed>& needs) {
  for (AccessId access : plan[op].accesses) {
    const LockNeed own = plan.needs[access];
    const auto first = needs.size();
    needs.push_back(own);
    for (UseId whole = plan[own.use].parent; whole != noUse; whole = plan[whole].parent)
      needs.push_back({whole, intentionFor(own.mode)});
    std::ranges::reverse(std::span(needs).subspan(first));
  }
}

}  // namespace

LockOutlook::LockOutlook(const Plan& plan, OpId op) : plan_(plan), op_(op) {
  // A typed request takes its lock even where an access has made do with that on a whole.
  addRequestsBefore(plan, op, lacking_);
  std::vector<LockNeed> met = lacking_;
  for (OpId earlier : IdSpan<OpId>{plan[plan[op].txn].ops.first, op}) {
    addRequestsBefore(plan, earlier, met);
    if (plan.statement(earlier).guard.empty()) addNeedsOf(plan, earlier, met);
  }
  std::vector<LockNeed> own;
  addNeedsOf(plan, op, own);
  for (const LockNeed need : own) {
    const auto meets = [&](LockNeed other) { return other.use == need.use && covers(other.mode, need.mode); };
    if (std::ranges::none_of(met, meets)) lacking_.push_back(met.emplace_back(need));
  }
}

bool LockOutlook::mayBeBlocked(LockNeed need, TxnId other) const {
  // As a conversion, a request for more than reading may come to more than it says: U and IX make X.
  const LockMode asked = covers(LockMode::Shared, need.mode) ? need.mode : plan_[need.use].mode;
  for (UseId use : plan_[other].uses) {
    if (plan_[use].item == plan_[need.use].item && !admits(plan_[use].mode, asked)) return true;
  }
  return false;
}

bool LockOutlook::mayWaitFor(TxnId other) const {
  return std::ranges::any_of(lacking_, [&](LockNeed need) { return mayBeBlocked(need, other); });
}

bool LockOutlook::isGrantedWhenWoken(AccessId access) const {
  if (access < plan_[op_].accesses.first) return true;
  const LockNeed own = plan_.needs[access];
  for (const LockNeed& need : lacking_) {
    bool mayWait = false;
    for (TxnId other : plan_.txns.ids()) mayWait |= other != plan_[op_].txn && mayBeBlocked(need, other);
    if (!mayWait) continue;
    // A lock on a part keeps others from its whole only along with its intention locks, so nothing may be left.
    const bool isComplete = plan_[own.use].parent == noUse || &need == &lacking_.back();
    return need.use == own.use && covers(need.mode, own.mode) && isComplete;
  }
  return false;
}

}  // namespace serialab::sim
