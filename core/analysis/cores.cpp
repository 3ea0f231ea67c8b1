#include <algorithm>

#include "analysis/cores.hpp"
#include "check/levels.hpp"
#include "check/reads.hpp"

namespace serialab::analysis {
namespace {

constexpr uint32_t mostTxnsShown = 40;
constexpr uint32_t mostStepsShown = 400;

std::vector<StepId> readsOfListOrders(const ViolatingCore& core, const History& whole) {
  const IdVector<StepId, uint32_t>& places = whole.recording->listPlace;
  std::vector<StepId> known = core.excerpt.origin;
  for (const Claim<Precedence>& claim : claimsOf(core.finding.evidence)) {
    if (claim.fact.cause != Cause::ListOrder) continue;
    const StepId earlier = core.excerpt.origin[claim.fact.step];
    const uint32_t later = places[core.excerpt.origin[claim.fact.other]];
    const auto showsIt = [&](StepId id) {
      const Step& read = whole.steps[id];
      return read.isRead() && read.item == whole.steps[earlier].item && read.source != noStep &&
             places[read.source] != none && places[read.source] >= (later == none ? places[earlier] : later);
    };
    if (std::ranges::any_of(known, showsIt)) continue;
    for (StepId id : whole.steps.ids()) {
      if (!showsIt(id)) continue;
      known.push_back(id);
      break;
    }
  }
  known.erase(known.begin(), known.begin() + core.excerpt.origin.size());
  return known;
}

bool needsRollback(const check::Schedule& excerpt, Property level) {
  Budget budget = excerpt.budget();
  const Demands listsAlone{.axiom = Property::ReadUncommitted, .sessions = false};
  return level != Property::CvRules && check::weakLevel(excerpt, listsAlone, budget).verdict == Verdict::Violated &&
         judgeRecorded(excerpt, Property::ReadUncommitted, budget).verdict == Verdict::Holds;
}

StepId differingRead(const check::Schedule& excerpt) {
  const auto valueOf = [&](StepId read) {
    const uint32_t set = excerpt.history.sourceSetOf(read);
    return std::pair(set, set == none ? excerpt[read].source : noStep);
  };
  for (StepId id : excerpt.steps()) {
    const check::Schedule::Own& own = excerpt.own[id];
    if (excerpt[id].isRead() && own.earlierWrite == noStep && valueOf(id) != valueOf(own.firstAccess)) return id;
  }
  return noStep;
}

std::pair<Symptom, StepId> symptomOf(const ViolatingCore& core, const check::Schedule& excerpt) {
  using enum Symptom;
  if (const auto* bad = std::get_if<BadRead>(&core.finding.evidence)) {
    if (bad->source != noStep && excerpt[bad->source].txn == excerpt.history.recording->standIn)
      return {UnexplainedRead, bad->read};
    if (bad->fault == BadRead::Fault::MissesOwnWrite) return {MissedOwnWrite, bad->read};
    if (bad->fault == BadRead::Fault::OwnLaterWrite) return {OwnLaterWrite, bad->read};
  }
  if (needsRollback(excerpt, core.level)) return {Rollback, noStep};
  if (check::usesCause(core.finding, Cause::RealTime)) return {RealTime, noStep};
  if (check::usesCause(core.finding, Cause::Session)) return {Session, noStep};
  if (const StepId again = differingRead(excerpt); again != noStep) return {DifferingRead, again};
  return {core.level == Property::ReadUncommitted ? WriteCycle : NoOrder, noStep};
}

std::vector<ClassifiedAnomaly> anomaliesOf(const DiagnosedCore& core, const Judgements& judgements) {
  check::Checker checker(*core.reconstructed, {});
  std::vector<check::Anomaly> found = check::findAnomalies(checker).found;
  std::erase_if(found, [](const check::Anomaly& each) { return check::isHazard(each.kind); });
  // Prefix consistency, for one, is violated by some cycles of a kind that it allows elsewhere.
  const auto isAllowed = [&](const check::Anomaly& each) { return !forbids(core.level, each, checker.schedule()); };
  const bool needsMore = core.symptom == Symptom::RealTime || core.symptom == Symptom::Session;
  // Without a level that keeps reads-from, the version order is a mere guess, and so is what else it shows.
  if (needsMore || implies(Property::ReadCommitted, core.level)) std::erase_if(found, isAllowed);
  sortBy(found, isAllowed);
  std::vector<ClassifiedAnomaly> classified;
  for (const check::Anomaly& anomaly : found) classified.push_back(classify(anomaly, checker.schedule(), judgements));
  return classified;
}

}  // namespace

bool isSmallEnoughToShow(const History& core) {
  return core.txnCount() <= mostTxnsShown && core.steps.size() <= mostStepsShown;
}

DiagnosedCore diagnoseCore(ViolatingCore violating, const History& whole, const Judgements& judgements) {
  using enum Symptom;
  DiagnosedCore core{std::move(violating)};
  const History& history = core.excerpt.history;
  const check::Schedule excerpt(history, {});
  std::tie(core.symptom, core.read) = symptomOf(core, excerpt);
  core.tolerance = toleranceOf(
      [&](Property level) { return core.symptom == UnexplainedRead || core.settles(level, whole); }, judgements);
  if (!isSmallEnoughToShow(history)) return core;

  core.readsOfListOrders = readsOfListOrders(core, whole);
  core.reconstructed = reconstruct(history, core.level);
  const bool isBeyondSchedules = core.symptom == UnexplainedRead || core.symptom == MissedOwnWrite ||
                                 core.symptom == OwnLaterWrite || core.symptom == Rollback;
  if (!isBeyondSchedules && !check::hasOpenReads(history)) core.anomalies = anomaliesOf(core, judgements);
  return core;
}

std::optional<Discrepancies> discrepancies(const ViolatingCore& core, const History& shown) {
  check::Checker written(shown, {});
  const check::Schedule recorded(core.excerpt.history, {});
  std::vector<Property> levels(isolationLevels.rbegin(), isolationLevels.rend());
  levels.push_back(Property::CvRules);
  Discrepancies found;
  for (Property level : levels) {
    Budget budget(recorded.budget().left() / 64);
    const Verdict real =
        implies(level, core.level) ? Verdict::Violated : judgeRecorded(recorded, level, budget).verdict;
    const Verdict verdict = written.verdict(level);
    if (real == Verdict::Unknown || verdict == Verdict::Unknown) return std::nullopt;
    if (real != verdict) (verdict == Verdict::Violated ? found.onlyViolated : found.onlyHolding).push_back(level);
  }
  return found;
}

}  // namespace serialab::analysis
