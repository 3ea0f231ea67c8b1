// Keep what the proof mentions. Then delta debugging: try to do without half of the transactions, a quarter, and so on
// down to each one, and then the same with the steps.
#include "analysis/recorded.hpp"

namespace serialab::analysis {

using namespace check;

namespace {

using Choice = IdVector<StepId, uint8_t>;

constexpr uint64_t workPerStep = 200;

/// The steps that the transactions of the evidence take on its items. All, if it names none.
Choice mentionedBy(const History& history, const Evidence& evidence) {
  IdVector<TxnId, bool> hasTxn(history.txnCount());
  IdVector<ItemId, bool> hasItem(history.itemCount());
  const auto mention = [&](StepId id) {
    if (id == noStep) return;
    hasTxn[history.steps[id].txn] = true;
    if (!history.steps[id].isEnd()) hasItem[history.steps[id].item] = true;
  };
  if (const auto* bad = std::get_if<BadRead>(&evidence)) {
    for (StepId id : {bad->read, bad->source}) mention(id);
  } else if (claimsOf(evidence).empty()) {
    return Choice(history.steps.size(), 1);
  }
  std::vector<bool> hasSet(history.recording->sourceSets.size());
  for (const Claim<Precedence>& claim : claimsOf(evidence)) {
    for (StepId id : {claim.fact.step, claim.fact.other, claim.fact.source}) mention(id);
    const uint32_t set = claim.fact.step == noStep ? none : history.sourceSetOf(claim.fact.step);
    if (set == none || hasSet[set]) continue;
    hasSet[set] = true;
    std::ranges::for_each(history.recording->sourceSets[set], mention);
  }
  Choice choice;
  for (const Step& step : history.steps) choice.push_back(hasTxn[step.txn] && !step.isEnd() && hasItem[step.item]);
  return choice;
}

uint64_t allowance(const History& whole, const Effort& effort) {
  const uint64_t usual = 100'000'000 + 4000 * uint64_t{whole.steps.size()};
  return effort.limitsShrinking ? std::min(usual, effort.budget.value_or(usual)) : usual;
}

class Shrinker {
 public:
  Shrinker(const History& whole, Effort effort, Property level, const Finding& finding)
      : core_{{level, finding}}, effort_(effort), budget_(allowance(whole, effort)) {
    if (keepMentioned(whole)) return;
    core_.excerpt.history = whole;
    for (StepId id : whole.steps.ids()) core_.excerpt.origin.push_back(id);
  }

  ViolatingCore run() {
    reduce([&] { return history().txnCount(); }, [&](StepId id) { return indexOf(history().steps[id].txn); });
    reduce([&] { return static_cast<uint32_t>(history().steps.size()); }, [](StepId id) { return indexOf(id); });
    core_.isMinimal = !budget_.exhausted() && !hasDoubt_;
    return std::move(core_);
  }

 private:
  const History& history() const { return core_.excerpt.history; }

  bool keepMentioned(const History& from) { return tryKeeping(from, mentionedBy(from, core_.finding.evidence)); }

  /// `from` is the core's history, or at first the whole.
  bool tryKeeping(const History& from, Choice choice) {
    Excerpt excerpt = excerptOf(from, std::move(choice), keepsRealTime(core_.level));
    budget_.spend(1000 + workPerStep * excerpt.origin.size() + 8 * from.steps.size());
    if (excerpt.origin.size() == from.steps.size() || excerpt.origin.empty()) return false;
    Finding finding = judgeRecorded(Schedule(excerpt.history, {}, effort_), core_.level, budget_);
    hasDoubt_ |= finding.verdict == Verdict::Unknown;
    if (finding.verdict != Verdict::Violated) return false;
    if (&from == &history()) excerpt.liftFrom(core_.excerpt);
    core_.excerpt = std::move(excerpt);
    core_.finding = std::move(finding);
    return true;
  }

  void reduce(auto count, auto unitOf) {
    for (uint32_t size = (count() + 1) / 2; !budget_.exhausted(); size = (std::min(size, count()) + 1) / 2) {
      bool hasShrunk = false;
      for (uint32_t first = 0; first < count() && !budget_.exhausted();) {
        Choice choice;
        for (StepId id : history().steps.ids()) choice.push_back(unitOf(id) < first || unitOf(id) >= first + size);
        if (tryKeeping(history(), std::move(choice))) {
          hasShrunk = true;
          keepMentioned(history());
        } else {
          first += size;
        }
      }
      if (size == 1 && !hasShrunk) return;
    }
  }

  ViolatingCore core_;
  Effort effort_;
  Budget budget_;
  bool hasDoubt_ = false;
};

}  // namespace

ViolatingCore shrink(const Schedule& recorded, Property level, const Finding& finding) {
  return Shrinker(recorded.history, recorded.effort, level, finding).run();
}

std::optional<ViolatingCore> coreIn(const Excerpt& part, Effort effort, Property level, Budget& budget) {
  const Schedule schedule(part.history, {}, effort);
  const Finding finding = judgeRecorded(schedule, level, budget);
  if (finding.verdict != Verdict::Violated) return std::nullopt;
  ViolatingCore core = shrink(schedule, level, finding);
  core.excerpt.liftFrom(part);
  return core;
}

}  // namespace serialab::analysis
