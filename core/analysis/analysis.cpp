#include "analysis/analysis.hpp"

#include <algorithm>
#include <map>

#include "analysis/earliest.hpp"
#include "analysis/judgement.hpp"
#include "check/levels.hpp"

namespace serialab::analysis {
namespace {

using enum Property;

std::optional<Width> verifiedWidth(const check::Schedule& schedule, const verify::Verifier& verifier) {
  std::optional<Width> width = check::width(schedule);
  if (width && verifier.width(*width) == verify::Opinion::Rejected) width.reset();
  return width;
}

verify::Opinion opinionOn(const check::LevelFinding& known, const History& history) {
  const std::optional<History> rolledBack = withRollbacks(history, known.level);
  return verify::Verifier(rolledBack ? *rolledBack : history, {}).recordedFinding(known.level, known.finding);
}

verify::Opinion opinionOnCore(const ViolatingCore& core, const History& whole) {
  const History& part = core.excerpt.history;
  return verify::isExcerpt(whole, part, core.excerpt.origin, core.level) ? opinionOn(core, part)
                                                                         : verify::Opinion::Rejected;
}

/// Sees to it that a core ends with the transaction that it returns. That comes first, after any of `serializable`.
TxnId explainEarliestFault(const check::Schedule& schedule, std::vector<ViolatingCore>& cores) {
  std::optional<EarliestFault> fault = earliestFault(schedule, cores);
  if (!fault || !fault->core) return fault ? fault->txn : noTxn;
  if (opinionOnCore(*fault->core, schedule.history) != verify::Opinion::Accepted) return noTxn;
  std::erase_if(cores, [](const ViolatingCore& core) { return keepsRealTime(core.level); });
  const bool isSecond = settling(cores, Serializable, schedule.history) != nullptr;
  cores.insert(cores.begin() + (isSecond ? 1 : 0), std::move(*fault->core));
  return fault->txn;
}

/// A long order is not copied to a level that will only name the one that it follows from.
Finding findingOn(Property level, const check::LevelFinding& known, const Wanted& wanted) {
  const bool isShownElsewhere = known.finding.verdict == Verdict::Holds && level != known.level &&
                                level != Serializable && std::ranges::count(wanted.properties, known.level) > 0;
  return isShownElsewhere ? Finding{Verdict::Holds, SerialOrder{}, known.level} : known.passedTo(level);
}

}  // namespace

Analysis analyze(const check::Schedule& schedule, const Wanted& wanted) {
  Analysis analysis;
  check::Checker checker(schedule);
  const verify::Verifier verifier(schedule.history, schedule.conventions);
  const check::Anomalies anomalies = wanted.anomalies ? check::findAnomalies(checker) : check::Anomalies{};
  // All first, since a later one may settle what an earlier search left unknown.
  for (Property property : wanted.properties) checker.finding(property);
  const bool wantsSerializable = std::ranges::count(wanted.properties, Serializable) > 0;
  const Diagnosis diagnosis = wantsSerializable ? diagnose(checker, anomalies) : Diagnosis{};

  for (Property property : wanted.properties) {
    Finding finding = checker.finding(property);
    if (diagnosis.anomaly && finding.basis.value_or(property) == Serializable)
      finding.evidence = diagnosis.finding.evidence;
    analysis.ranOut |= finding.verdict == Verdict::Unknown;
    const verify::Opinion opinion = verifier.finding(property, finding);
    analysis.judgements.add({property, std::move(finding), opinion});
  }
  analysis.diagnosed = diagnosis.anomaly;
  analysis.anomaliesComplete = anomalies.complete;
  analysis.ranOut |= !anomalies.complete;
  for (const check::Anomaly& found : anomalies.found) {
    const bool isDiagnosed = diagnosis.anomaly && diagnosis.anomaly->kind == found.kind;
    analysis.anomalies.push_back(classify(isDiagnosed ? *diagnosis.anomaly : found, schedule, analysis.judgements));
  }
  if (wanted.width) analysis.width = verifiedWidth(schedule, verifier);
  if (!wanted.extras) return analysis;
  analysis.otherVerdicts = verdictsUnderAlternatives(checker, wanted.properties);
  if (!schedule.history.locks.empty()) analysis.lockRules = check::judgeLocks(schedule);
  analysis.illustrations = illustrate(checker, verifier, analysis.judgements, wanted.order);
  return analysis;
}

Analysis analyzeRecording(const check::Schedule& schedule, const Wanted& wanted) {
  Analysis analysis;
  const History& history = schedule.history;
  // The evidence is long, so it is verified once for all the levels that it settles.
  std::map<std::pair<Property, Verdict>, verify::Opinion> opinions;
  const auto opinionOf = [&](const check::LevelFinding& known, const ViolatingCore* core) {
    const auto [entry, isNew] = opinions.try_emplace({known.level, known.finding.verdict});
    if (isNew) entry->second = core != nullptr ? opinionOnCore(*core, history) : opinionOn(known, history);
    return entry->second;
  };
  std::vector<Property> untold = wanted.onVerdict ? wanted.properties : std::vector<Property>{};
  RecordedLevels levels = settleLevels(schedule, wanted.properties, wanted.progress, [&](const RecordedLevels& soFar) {
    for (Property property : std::vector(untold)) {
      const ViolatingCore* core = settling(soFar.cores, property, history);
      const check::LevelFinding* known = core != nullptr ? core : settling(soFar.orders, property, history);
      if (known == nullptr || !appliesToRecording(property, history) || std::erase(untold, property) == 0) continue;
      const verify::Opinion opinion = opinionOf(*known, core);
      if (opinion != verify::Opinion::Rejected) wanted.onVerdict(property, known->finding.verdict, opinion);
    }
  });
  const bool seeksFault = wanted.earliestFault && !levels.isCancelled && history.recording->timed &&
                          std::ranges::count(wanted.properties, StrictSerializable) > 0;
  if (seeksFault) {
    analysis.earliestFault = explainEarliestFault(schedule, levels.cores);
    if (analysis.earliestFault != noTxn) opinions.erase({StrictSerializable, Verdict::Violated});
  }
  for (Property property : wanted.properties) {
    const bool applies = appliesToRecording(property, history);
    const auto own = std::ranges::find(levels.cores, property, &ViolatingCore::level);
    const ViolatingCore* core = own != levels.cores.end() ? &*own : settling(levels.cores, property, history);
    const check::LevelFinding* known = core != nullptr ? core : settling(levels.orders, property, history);
    if (!applies || known == nullptr) {
      analysis.ranOut |= applies && !levels.isCancelled;
      analysis.judgements.add({property, {applies ? Verdict::Unknown : Verdict::NotApplicable}});
      continue;
    }
    analysis.judgements.add({property, findingOn(property, *known, wanted), opinionOf(*known, core),
                             core != nullptr ? static_cast<uint32_t>(core - levels.cores.data()) : none});
  }
  for (ViolatingCore& core : levels.cores) {
    const verify::Opinion opinion = opinionOf(core, &core);
    analysis.cores.emplace_back(diagnoseCore(std::move(core), history, analysis.judgements)).opinion = opinion;
  }
  if (wanted.width) analysis.width = verifiedWidth(schedule, verify::Verifier(history, schedule.conventions));
  return analysis;
}

}  // namespace serialab::analysis
