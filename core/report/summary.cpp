#include <algorithm>

#include "report/describe.hpp"
#include "report/properties.hpp"

namespace serialab::report {
namespace {

using enum Property;

using analysis::Judgements;
using result::Headline;

bool failsByBadRead(const Judgements& verdicts) {
  return std::holds_alternative<BadRead>(verdicts.on(Serializable)->finding.evidence);
}

/// The title, and what follows the reason of `serializable`.
std::pair<std::string, std::string> whenSerializable(const Judgements& verdicts, const result::Findings& worded) {
  const auto reasonOf = [&](Property property) { return worded.properties.at(property).reason; };
  std::string lacks;
  std::string why;
  const Property weakest =
      verdicts.fail(StrongSessionSnapshotIsolation) ? StrongSessionSnapshotIsolation : StrongSessionSerializable;
  if (verdicts.fail(weakest)) {
    lacks = "in session order";
    why = " But no such order keeps the sessions. " + reasonOf(weakest);
  } else if (verdicts.fail(StrictSerializable)) {
    lacks = "in real time";
    why = " But no such order keeps real time. " + reasonOf(StrictSerializable);
  }
  if (!verdicts.fail(Csr)) return {lacks.empty() ? "Serializable" : "Serializable, but not " + lacks, why};
  const std::string kind = verdicts.hold(Vsr) ? "View serializable" : "Serializable";
  return {kind + ", but not conflict serializable" + (lacks.empty() ? "" : ", nor " + lacks), " " + reasonOf(Csr)};
}

/// Why a history that is serializable may have an anomaly all the same.
std::optional<std::string> remarkOnAnomaly(const Words& words, const analysis::Analysis& analysis) {
  const auto found = std::ranges::find_if_not(analysis.anomalies, check::isHazard, &check::Anomaly::kind);
  if (found == analysis.anomalies.end()) return std::nullopt;
  return words.say(
      "It has an anomaly ({}) if the versions are in the order of the writes. {}",
      uncapitalized(infoOf(found->kind).name),
      words.schedule.staleRead == noStep
          ? "No read and no final write shows that order, so a serial run may choose another."
          : "A schedule with several versions does not say that they are. To say so, add a line such as [x@2 << x@1].");
}

std::string titleWhenViolated(const Judgements& verdicts, std::string_view anomaly) {
  if (verdicts.hold(Csr)) return "Not serializable, though conflict serializable";
  if (!anomaly.empty()) return "Not serializable: " + uncapitalized(anomaly);
  return verdicts.hold(RepeatableRead) ? "Not serializable: phantom" : "Not serializable";
}

Headline onSerializability(const Words& words, const analysis::Analysis& analysis, const result::Findings& worded) {
  const Judgements& verdicts = analysis.judgements;
  Headline headline{Headline::Subject::Serializable, verdicts.verdict(Serializable), "Too hard to decide",
                    worded.properties.at(Serializable).reason};
  if (verdicts.hold(Serializable)) {
    const auto [title, more] = whenSerializable(verdicts, worded);
    headline.title = title;
    headline.reason += more;
    headline.remark = remarkOnAnomaly(words, analysis);
  }
  if (!verdicts.fail(Serializable)) return headline;

  std::string_view anomaly = analysis.diagnosed ? infoOf(analysis.diagnosed->kind).name : "";
  if (!analysis.cores.empty()) {
    anomaly = worded.anomalies->front().name;
    headline.reason = worded.anomalies->front().sentence;
    const std::string_view caveat = caveatOn(*verdicts.on(Serializable));
    if (!headline.reason.ends_with(caveat)) headline.reason += caveat;
  }
  headline.title = titleWhenViolated(verdicts, anomaly);
  if (verdicts.hold(CvRules)) {
    headline.remark =
        "Its reads alone satisfy the CV-rules, which ask nothing of the final writes, the order of the versions or the "
        "sessions.";
  }
  return headline;
}

Headline onBlockedLock(const Words& words, const check::LockFinding& finding, const std::string& titleAsWritten) {
  const LockStep& wanted = words.schedule.history.locks[finding.lock];
  const LockStep& held = words.schedule.history.locks[finding.other];
  return {Headline::Subject::Legal,
          Verdict::Violated,
          words.say("Cannot run as written: {} would be blocked", wanted.txn),
          words.say("{} has to wait, since {} still holds {}. Run it under two-phase locking to see what happens then.",
                    words.lockStep(wanted), held.txn, words.lockStep(held)),
          words.say("The verdicts below take the steps as written, as if nobody had to wait: “{}”.", titleAsWritten),
          "2pl"};
}

std::string_view whyClassIsNotEnough(const Judgements& verdicts) {
  if (failsByBadRead(verdicts)) {
    return "leaves out transactions that abort, as if nobody had read their writes. Serializability looks at what was "
           "really read.";
  }
  return "looks only at the steps that count, as if they were the whole schedule. Serializability also keeps to the "
         "sessions, to a stated version order, and to what was really read.";
}

}  // namespace

std::optional<Headline> describeHeadline(const Words& words, const analysis::Analysis& analysis,
                                         const result::Findings& worded) {
  if (analysis.judgements.on(Serializable) == nullptr) return std::nullopt;
  Headline headline = onSerializability(words, analysis, worded);
  for (const check::LockFinding& finding : analysis.lockRules) {
    if (finding.fault == check::LockFinding::Fault::Incompatible && finding.verdict == Verdict::Violated)
      return onBlockedLock(words, finding, headline.title);
  }
  return headline;
}

std::vector<result::Puzzle> describePuzzles(const Words& words, const Judgements& verdicts) {
  std::vector<result::Puzzle> puzzles;
  const auto add = [&](Property holds, Property fails, std::string_view why) {
    if (!verdicts.hold(holds) || !verdicts.fail(fails)) return false;
    puzzles.push_back(
        {{holds, fails}, words.say("It is {} but not {}. {}", infoOf(holds).adjective, infoOf(fails).adjective, why)});
    return true;
  };
  const check::Schedule& schedule = words.schedule;
  const bool countsAborted = schedule.counted.has != schedule.survivors.has;
  const bool wantsPrefixes = schedule.conventions.prefixes == Conventions::Prefixes::Yes;

  add(Serializable, Vsr,
      countsAborted   ? "Here view serializability counts the aborted transactions too."
      : wantsPrefixes ? "Here view serializability must hold for each committed prefix."
                      : "View serializability takes each item's last write in the schedule as final, and the known "
                        "version order ends in another.");
  if (verdicts.fail(Serializable)) {
    const bool byWriter = schedule.conventions.view == Conventions::View::Writer && failsByBadRead(verdicts);
    add(Csr, Serializable, words.say("Conflict serializability {}", whyClassIsNotEnough(verdicts))) ||
        add(Vsr, Serializable,
            byWriter ? "By writer, view equivalence accepts a read of any write of a transaction, and ignores those "
                       "that abort."
                     : words.say("View serializability {}", whyClassIsNotEnough(verdicts))) ||
        add(Mvsr, Serializable,
            verdicts.hold(CvRules)
                ? "A multiversion scheduler may put the versions in any order, whichever write comes last."
                : "A multiversion scheduler may hand a read an older version than the one that it sees here.");
  }
  add(Vsr, Csr,
      "The cycle runs through writes whose order no read and no final state can tell, so reordering them changes "
      "nothing.");
  add(Fsr, Vsr, "A read that no serial order can explain has no effect on the final state.");
  add(Csr, TwoPhase,
      "Two-phase locking is enough for conflict serializability but not needed for it: it turns away some harmless "
      "schedules.");
  add(Csr, Recoverable,
      "Serializability is about the order of reads and writes. Recoverability is about commits and aborts. Neither "
      "implies the other.");
  add(Strict, Csr,
      "Strictness protects uncommitted writes, but lets anyone overwrite what an active transaction has read.");
  add(Serializable, StrictSerializable,
      "Each serial order that works puts some transaction before one that had ended when it began.");
  add(SnapshotIsolation, RepeatableRead,
      "What PostgreSQL calls REPEATABLE READ is snapshot isolation, and allows this. Adya's level is what holding a "
      "lock on each item read would give.");
  return puzzles;
}

}  // namespace serialab::report
