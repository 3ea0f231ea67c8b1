// Sessions make a search narrow. So it pays to ask for some where none count: an order that keeps them serves without
// them, and so does a refutation that uses none.
//
// If the real sessions are broken, the transactions are dealt out in turn to made-up ones, the lanes. These keep each
// near its place in the file, and leave its neighbours free to pass it.
#include "analysis/recorded.hpp"

#include <algorithm>

#include "check/levels.hpp"

namespace serialab::analysis {

using namespace check;

namespace {

/// From more than most tests have clients, to where a search in lanes stops being much quicker than one without.
constexpr uint32_t laneCounts[] = {48, 192, 768};
constexpr uint32_t stretches = 32;
/// In transactions. A history with shorter stretches is quick enough as a whole.
constexpr uint32_t shortestStretch = 200;
/// Where keys seldom conflict, a cycle of inferences may span thousands of transactions. Inference can still follow
/// every path in a stretch of so many, and finds the cycle with this much work.
constexpr uint32_t longStretch = 16'000;
constexpr uint64_t workPerLongStretch = 60'000'000;
/// Each of the two ways gets this fraction of a level's budget.
constexpr uint64_t budgetShare = 8;

bool isWide(const History& history, Property level) {
  const Demands demands = demandsOf(level, history);
  return !demands.sessions && !history.sessions.empty() && implies(demands.axiom, Property::Causal);
}

Finding judgeWithSessions(const Schedule& schedule, Property level, Budget& budget) {
  Demands demands = demandsOf(level, schedule.history);
  demands.sessions = true;
  return judgeRecording(schedule, demands, budget);
}

bool servesWithoutSessions(const Finding& finding) {
  return finding.verdict == Verdict::Holds || std::holds_alternative<BadRead>(finding.evidence) ||
         (!claimsOf(finding.evidence).empty() && !usesCause(finding, Cause::Session));
}

std::optional<Finding> judgeInLanes(const Schedule& recorded, Property level, Budget& budget) {
  std::vector<TxnId> bound = recorded.txnsIn(recorded.survivors);
  // One that never ends may be anywhere.
  if (recorded.history.recording->timed)
    std::erase_if(bound, [&](TxnId txn) { return recorded.txns[txn].status == TxnStatus::Unfinished; });
  History history = recorded.history;
  const Schedule schedule(history, {}, recorded.effort);
  for (uint32_t lanes : laneCounts) {
    if (lanes >= bound.size() || budget.exhausted()) break;
    history.sessions.assign(lanes, {});
    for (size_t i = 0; i < bound.size(); ++i) history.sessions[i % lanes].push_back(bound[i]);
    Finding finding = judgeWithSessions(schedule, level, budget);
    if (servesWithoutSessions(finding)) return finding;
  }
  return std::nullopt;
}

std::optional<ViolatingCore> coreInEach(const Schedule& recorded, Property level, uint32_t length, uint32_t stride,
                                        uint64_t work) {
  for (uint32_t first = 0; first + length - stride < recorded.history.txnCount(); first += stride) {
    const Excerpt part = stretchOf(recorded.history, first, first + length, false);
    Budget budget(work);
    if (std::optional<ViolatingCore> core = coreIn(part, recorded.effort, level, budget)) return core;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> judgeNarrowly(const Schedule& recorded, Property level) {
  if (!isWide(recorded.history, level)) return std::nullopt;
  Budget budget(recorded.budget().left() / budgetShare);
  // The stronger ones have been tried with the real sessions, as the strong-session levels.
  if (implies(Property::Prefix, level)) {
    Finding finding = judgeWithSessions(recorded, level, budget);
    if (servesWithoutSessions(finding)) return finding;
  }
  return judgeInLanes(recorded, level, budget);
}

std::optional<ViolatingCore> coreInStretch(const Schedule& recorded, Property level) {
  const uint32_t count = recorded.history.txnCount();
  const uint32_t length = count / stretches + 1;
  if (!isWide(recorded.history, level) || length < shortestStretch) return std::nullopt;
  std::optional<ViolatingCore> core =
      coreInEach(recorded, level, length, length, recorded.budget().left() / budgetShare / stretches);
  if (core || count < 2 * longStretch || length >= longStretch / 2) return core;
  return coreInEach(recorded, level, longStretch, longStretch / 2,
                    std::min(workPerLongStretch, recorded.budget().left() / budgetShare / stretches * 4));
}

}  // namespace serialab::analysis
