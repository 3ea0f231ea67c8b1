// A search of a long history is dear, so its levels are tried from the strongest down. An order settles every weaker
// level, and a violating core often does, at next to no cost.

#include <algorithm>

#include "analysis/recorded.hpp"
#include "check/levels.hpp"
#include "check/reads.hpp"

namespace serialab::analysis {

using namespace check;

namespace {

using enum Property;

/// A try that is made only in the hope of saving work gets this fraction of the budget.
constexpr uint64_t shortcutShare = 8;
constexpr uint64_t weakeningShare = 16;

class TopDown {
 public:
  TopDown(const Schedule& recorded, std::span<const Property> wanted) : recorded_(recorded), wanted_(wanted) {
    for (Property level : isolationLevels) {
      if (plainestEquivalent(level, history()) == level && appliesToRecording(level, history()))
        levels_.push_back(level);
    }
    levels_.push_back(CvRules);
  }

  RecordedLevels run(const Progress& progress, const std::function<void(const RecordedLevels&)>& onDecided) && {
    for (size_t i = 0; i < levels_.size(); ++i) {
      const Property level = levels_[i];
      const auto needsIt = [&](Property other) { return isWanted(other) && isOpen(other) && isShortcut(level, other); };
      if (!isOpen(level) || (!isWanted(level) && std::ranges::none_of(levels_, needsIt))) continue;
      result_.isCancelled = progress && !progress(static_cast<double>(i + 1) / static_cast<double>(levels_.size() + 1));
      if (result_.isCancelled) break;
      decide(level);
      if (onDecided) onDecided(result_);
    }
    dropNeedlessCores();
    return std::move(result_);
  }

 private:
  const History& history() const { return recorded_.history; }
  bool isWanted(Property level) const {
    return std::ranges::any_of(wanted_, [&](Property each) { return plainestEquivalent(each, history()) == level; });
  }
  bool isOpen(Property level) const {
    return settling(result_.orders, level, history()) == nullptr &&
           settling(result_.cores, level, history()) == nullptr;
  }

  /// Whether the first level is so much easier to show than the second that it is worth trying for the second's sake.
  /// Sessions make a search narrow, and so does real time where values repeat.
  bool isShortcut(Property stronger, Property level) const {
    const Demands strong = demandsOf(stronger, history());
    const Demands weak = demandsOf(level, history());
    if (stronger == level || !implies(stronger, level) || !strong.needsSearch()) return false;
    if (!strong.sessions && !history().sessions.empty()) return false;
    if (strong.realTime || !weak.needsSearch()) return hasOpenReads(history());
    return strong.axiom == Serializable || strong.sessions != weak.sessions;
  }

  void decide(Property level) {
    Shortcut shortcut = followValues(recorded_, level);
    auto& [narrow, core] = shortcut;
    if (!narrow && !core) shortcut = followTime(recorded_, level);
    if (!narrow && !core) narrow = judgeNarrowly(recorded_, level);
    if (!narrow && !core) core = coreInStretch(recorded_, level);
    if (core) {
      keep(std::move(*core));
      return;
    }
    Budget budget(recorded_.budget().left() / (isWanted(level) ? 1 : shortcutShare));
    Finding finding = narrow ? std::move(*narrow) : judgeRecorded(recorded_, level, budget);
    if (finding.verdict == Verdict::Holds) {
      result_.orders.push_back({level, std::move(finding)});
    } else if (finding.verdict == Verdict::Violated &&
               (isWanted(level) || !std::holds_alternative<Exhausted>(finding.evidence))) {
      keep(shrink(recorded_, level, finding));
    }
  }

  void keep(ViolatingCore core) {
    if (core.excerpt.leansOnTime) core = withoutTime(core).value_or(std::move(core));
    if (core.excerpt.leansOnTime) core = asStaleRead(core).value_or(std::move(core));
    if (!core.excerpt.leansOnTime) weaken(core);
    prove(core);
    result_.cores.push_back(std::move(core));
  }

  /// A core of a weaker wanted level, if one is close at hand.
  std::optional<ViolatingCore> withoutTime(const ViolatingCore& leaning) const {
    for (Excerpt& part : timelessParts(recorded_, leaning.excerpt)) {
      ViolatingCore wide{{leaning.level}, std::move(part)};
      weaken(wide);
      if (wide.level == leaning.level) continue;
      ViolatingCore core = shrink(Schedule(wide.excerpt.history, {}, recorded_.effort), wide.level, wide.finding);
      core.excerpt.liftFrom(wide.excerpt);
      return core;
    }
    return std::nullopt;
  }

  /// A read from the future makes a smaller core, but a stale read is what has most likely happened.
  std::optional<ViolatingCore> asStaleRead(const ViolatingCore& leaning) const {
    const std::optional<Excerpt> part = staleReadBehind(history(), leaning.excerpt);
    Budget budget(recorded_.budget().left() / shortcutShare);
    return part ? coreIn(*part, recorded_.effort, leaning.level, budget) : std::nullopt;
  }

  /// If it was the bounded-width search that found no order, learning has to find that too, for the sake of its proof.
  void prove(ViolatingCore& core) const {
    const auto* search = std::get_if<Exhausted>(&core.finding.evidence);
    if (search == nullptr || search->proof) return;
    Budget budget(recorded_.budget().left() / shortcutShare);
    Finding finding = judgeRecorded(Schedule(core.excerpt.history, {}, recorded_.effort), core.level, budget, true);
    if (finding.verdict == Verdict::Violated) core.finding = std::move(finding);
  }

  /// Makes it the core of the weakest wanted level that it violates.
  void weaken(ViolatingCore& core) const {
    const Schedule schedule(core.excerpt.history, {}, recorded_.effort);
    std::vector<Property> survived;
    for (Property level : levels_) {
      const auto covers = [&](Property stronger) { return implies(stronger, level); };
      if (level == core.level || !covers(core.level) || !isWanted(level) || std::ranges::any_of(survived, covers))
        continue;
      Budget budget(schedule.budget().left() / weakeningShare);
      Finding finding = judgeRecorded(schedule, level, budget);
      if (finding.verdict == Verdict::Violated) {
        core.level = level;
        core.finding = std::move(finding);
      } else {
        survived.push_back(level);
      }
    }
  }

  void dropNeedlessCores() {
    std::vector<ViolatingCore>& cores = result_.cores;
    std::vector<Property> shown;
    for (const ViolatingCore& core : cores) {
      if (isWanted(core.level)) shown.push_back(core.level);
    }
    std::erase_if(cores, [&](const ViolatingCore& core) {
      const auto isWeaker = [&](Property other) { return other != core.level && implies(core.level, other); };
      return !isWanted(core.level) || std::ranges::any_of(shown, isWeaker);
    });
    if (const ViolatingCore* core = settling(cores, Serializable, history()))
      std::swap(cores.front(), cores[core - cores.data()]);
  }

  const Schedule& recorded_;
  std::span<const Property> wanted_;
  /// Those that apply, without those that ask the same as another.
  std::vector<Property> levels_;
  RecordedLevels result_;
};

}  // namespace

bool appliesToRecording(Property property, const History& recorded) {
  return isLevel(property) && (!demandsOf(property, recorded).realTime || recorded.recording->timed);
}

std::optional<History> withRollbacks(const History& recorded, Property level) {
  // Only lists order transactions at this level, and the formats with lists record every commit.
  if (level != ReadUncommitted || recorded.recording->listPlace.empty()) return std::nullopt;
  IdVector<TxnId, uint8_t> hasEnded(recorded.txnCount());
  for (const Step& step : recorded.steps) hasEnded[step.txn] = step.isEnd() ? 1 : 0;
  if (std::ranges::count(hasEnded, 0) == 0) return std::nullopt;
  History history = recorded;
  for (TxnId txn : history.txns()) {
    if (hasEnded[txn] == 0) history.steps.push_back({StepKind::Abort, txn});
  }
  Recording& recording = *history.recording;
  recording.listPlace.resize(history.steps.size());
  if (hasOpenReads(history)) recording.sourceSetOf.resize(history.steps.size(), none);
  return history;
}

Finding judgeRecorded(const Schedule& recorded, Property level, Budget& budget, bool onlyLearns) {
  const auto judge = [&](const Schedule& schedule) {
    return judgeRecording(schedule, demandsOf(level, schedule.history), budget, onlyLearns);
  };
  const std::optional<History> rolledBack = withRollbacks(recorded.history, level);
  return rolledBack ? judge(Schedule(*rolledBack, {}, recorded.effort)) : judge(recorded);
}

RecordedLevels settleLevels(const Schedule& recorded, std::span<const Property> wanted, const Progress& progress,
                            const std::function<void(const RecordedLevels&)>& onDecided) {
  return TopDown(recorded, wanted).run(progress, onDecided);
}

}  // namespace serialab::analysis
