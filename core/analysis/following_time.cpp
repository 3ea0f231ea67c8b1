// A long history mostly shows what it is within a short time. If it holds, one pass along its time finds the order. If
// not, the violation is where that pass gets stuck.
#include "analysis/recorded.hpp"

#include <algorithm>

#include "check/levels.hpp"
#include "check/reads.hpp"

namespace serialab::analysis {

using namespace check;

namespace {

/// In transactions: the shortest history that is worth a pass along time, and how far from where that gets stuck a
/// violation is looked for.
constexpr uint32_t shortestPass = 2000;
constexpr uint32_t closeReach = 100;
constexpr uint32_t reach = 1000;
constexpr uint32_t reachesOfRegisters[] = {4, 12, 36, 108};
constexpr uint32_t furtherStretches = 16;
constexpr uint32_t openingShare = 16;
/// An opening of fewer transactions than a pass is worth a try if it has so many steps.
constexpr size_t fewestOpeningSteps = 32'000;
/// The pass, and each other try, get these fractions of a level's budget.
constexpr uint64_t passShare = 2;
constexpr uint64_t tryShare = 8;
constexpr uint64_t workPerStretch = 40'000'000;
constexpr uint64_t workPerNarrowStep = 300;
constexpr size_t fewSessions = 128;

/// Among the transactions with ids from `first` up to `end`, if it is easy to find.
std::optional<ViolatingCore> coreAmong(const Schedule& recorded, Property level, uint32_t first, uint32_t end,
                                       Budget& budget) {
  const uint64_t units = std::min(budget.left(), workPerStretch);
  Budget brief(units);
  auto core = coreIn(stretchOf(recorded.history, first, end, keepsRealTime(level)), recorded.effort, level, brief);
  budget.spend(units - brief.left());
  return core;
}

/// A few sessions narrow the usual search more than the file's order does, which is only a rough guide to time.
bool isNarrow(const History& history, const Demands& demands) {
  return !history.recording->timed && demands.sessions && !history.sessions.empty() &&
         history.sessions.size() <= fewSessions;
}

uint32_t openingLength(const History& history) {
  const uint32_t length = history.txnCount() / openingShare;
  return length >= shortestPass || history.steps.size() / openingShare >= fewestOpeningSteps ? length : 0;
}

/// A violation that is common shows early, before anything is built for the whole history.
std::optional<ViolatingCore> coreInOpening(const Schedule& recorded, Property level) {
  const uint32_t length = openingLength(recorded.history);
  if (length == 0 || level == Property::ReadUncommitted) return std::nullopt;
  const Excerpt opening = stretchOf(recorded.history, 0, length, keepsRealTime(level));
  Budget budget(recorded.budget().left() / tryShare);
  if (length < shortestPass || !demandsOf(level, recorded.history).needsSearch())
    return coreIn(opening, recorded.effort, level, budget);
  Effort effort = recorded.effort;
  effort.budget = budget.left();
  const Schedule schedule(opening.history, {}, effort);
  auto [finding, core] = followTime(schedule, level);
  if (finding && finding->verdict == Verdict::Violated) core = shrink(schedule, level, *finding);
  if (core) core->excerpt.liftFrom(opening);
  return std::move(core);
}

}  // namespace

Shortcut followTime(const Schedule& recorded, Property level) {
  const History& history = recorded.history;
  const Demands demands = demandsOf(level, history);
  if (history.txnCount() < shortestPass) return {};
  if (std::optional<ViolatingCore> core = coreInOpening(recorded, level)) return {.core = std::move(core)};
  if (isNarrow(history, demands)) {
    Budget brief(std::min(recorded.budget().left() / tryShare, workPerNarrowStep * history.steps.size()));
    if (Finding finding = judgeRecorded(recorded, level, brief); finding.verdict != Verdict::Unknown)
      return {std::move(finding)};
  }
  if (!demands.needsSearch()) return {};

  Budget budget(recorded.budget().left() / passShare);
  Shortcut found;
  std::optional<uint32_t> searched;
  const auto hasCoreNear = [&](TxnId txn) {
    const uint32_t at = indexOf(txn);
    if (searched && std::max(at, *searched) - std::min(at, *searched) < reach / 2) return false;
    // Where a fractured read is to be had, it is far cheaper to find than a cycle of inferences.
    if (!searched && !hasOpenReads(history) && implies(level, Property::ReadAtomic)) {
      const Excerpt wide =
          stretchOf(history, at - std::min(at, openingShare * reach), at + openingShare * reach, false);
      if (const auto weak = coreIn(wide, recorded.effort, Property::ReadAtomic, budget))
        found.core = coreIn(weak->excerpt, recorded.effort, level, budget);
      if (found.core) return true;
    }
    searched = at;
    for (uint32_t each : {closeReach, reach}) {
      found.core = coreAmong(recorded, level, at - std::min(at, each), at + each, budget);
      if (found.core) return true;
    }
    return false;
  };
  found.finding = passAlongTime(recorded, demands, budget, hasCoreNear);
  // Time is no guide to this history, but a level that ignores it may still be violated a little further on.
  uint32_t first = searched && !demands.realTime ? std::max(reach, openingLength(history)) : none;
  for (uint32_t left = furtherStretches; !found.finding && !found.core && left > 0 && first < history.txnCount();
       --left) {
    found.core = coreAmong(recorded, level, first, first + 2 * reach, budget);
    first += 2 * reach;
  }
  return found;
}

Shortcut followValues(const Schedule& recorded, Property level) {
  Budget budget(recorded.budget().left() / tryShare);
  auto outcome = orderByValues(recorded, demandsOf(level, recorded.history), budget);
  if (auto* finding = std::get_if<Finding>(&outcome)) return {std::move(*finding)};
  const uint32_t at = indexOf(std::get<TxnId>(outcome));
  if (at == none || !keepsRealTime(level)) return {};
  for (uint32_t back : reachesOfRegisters) {
    if (auto core = coreAmong(recorded, level, at - std::min(at, back), at + 1, budget))
      return {.core = std::move(core)};
    if (back >= at) break;
  }
  return {};
}

}  // namespace serialab::analysis
