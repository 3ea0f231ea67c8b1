#pragma once

// The one way from a History to verified findings, whether it was written, made by a protocol, or recorded.
//
//     r1(x) r2(x) w1(x) w2(x) c1 c2
//
//     check       finds that it is not serializable, and that it has the anomaly "lost update"
//     diagnosis   asks again with that anomaly's reads alone, so that the proof is about the lost update
//     verify      re-checks that proof: the cycle T1 → T2 → T1. If it rejects one, the verdict is `unknown`
//     the rest    the levels that allow the anomaly, what other conventions would say, and what to draw
//
// A recorded history is too long to show, so a violation is first shrunk to a few steps (recorded.hpp), and those are
// then diagnosed (cores.hpp). All of this is data: `report` has the words.
#include "analysis/cores.hpp"
#include "analysis/illustrations.hpp"
#include "analysis/judgement.hpp"
#include "check/lock_rules.hpp"

namespace serialab::analysis {

/// What to find out. Of a recorded history, the anomalies are always those of its cores, and nothing is drawn.
struct Wanted {
  std::vector<Property> properties;
  bool anomalies = false;
  bool width = false;
  bool earliestFault = false;  ///< Of a recorded history that violates `strict-serializable`.
  /// Other conventions, the typed locks, and illustrations of those properties.
  bool extras = false;
  /// To certify, instead of the one that is found.
  std::optional<GivenOrder> order;
  Progress progress;
  /// Of a recorded history: told each verdict once, as soon as its evidence has been through the verifier.
  std::function<void(Property, Verdict, verify::Opinion)> onVerdict;
};

struct Analysis {
  Judgements judgements;
  std::vector<ClassifiedAnomaly> anomalies;  ///< One example of each kind.
  bool anomaliesComplete = true;
  /// Whether a larger budget could decide another verdict, or find another anomaly.
  bool ranOut = false;
  /// The anomaly that the proof against `serializable` is about, if it has a familiar name.
  std::optional<check::Anomaly> diagnosed;
  std::vector<DiagnosedCore> cores;
  TxnId earliestFault = noTxn;  ///< See earliest.hpp.
  std::optional<Width> width;
  std::vector<OtherVerdict> otherVerdicts;
  std::vector<check::LockFinding> lockRules;
  Illustrations illustrations;
};

// These are two so that the module with which a page starts can do without the second.
Analysis analyze(const check::Schedule& schedule, const Wanted& wanted);
Analysis analyzeRecording(const check::Schedule& schedule, const Wanted& wanted);

}  // namespace serialab::analysis
