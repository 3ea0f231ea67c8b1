#pragma once

#include "analysis/judgement.hpp"
#include "analysis/recorded.hpp"
#include "model/history.hpp"
#include "model/property.hpp"

namespace serialab::analysis {

/// A small recorded history that violates the level, as an ordinary one. Its steps are in an order in which they may
/// have happened: as far as can be, reads follow their sources, appends follow their list, and real time is kept if the
/// level asks for it.
///
/// Its version order is whole: that of the lists, and otherwise the commit order of the strongest level that holds. So
/// it has no anomaly that such a level forbids.
History reconstruct(const History& recorded, Property level);

/// What is wrong with a violating core that has no dependency cycle to name it by.
enum class Symptom : uint8_t {
  UnexplainedRead,  ///< No write of the file explains it, and the reader of the file knows why.
  MissedOwnWrite,
  OwnLaterWrite,
  Rollback,  ///< The lists can be put in order only if a transaction of unknown outcome aborts, and yet it is read.
  RealTime,
  Session,
  DifferingRead,  ///< A transaction reads an item twice and sees two values, whoever wrote either.
  WriteCycle,
  NoOrder,
};

struct DiagnosedCore : ViolatingCore {
  /// Of the whole history: the further reads without which nobody would know that one append precedes another.
  std::vector<StepId> readsOfListOrders;
  /// The excerpt as an ordinary schedule, if it is small enough to read.
  std::optional<History> reconstructed;
  /// Those of the reconstructed schedule, starting with the one that best explains the violation.
  std::vector<ClassifiedAnomaly> anomalies;

  // These are for a core with no such anomaly.
  verify::Opinion opinion{};
  Symptom symptom{};
  StepId read = noStep;  ///< The unexplained or differing one.
  Tolerance tolerance;
};

bool isSmallEnoughToShow(const History& core);

DiagnosedCore diagnoseCore(ViolatingCore violating, const History& whole, const Judgements& judgements);

/// The levels at which a schedule that is meant to show a core has another verdict than the core.
struct Discrepancies {
  std::vector<Property> onlyViolated;
  std::vector<Property> onlyHolding;
};

/// Nothing if some verdict is unknown.
std::optional<Discrepancies> discrepancies(const ViolatingCore& core, const History& shown);

}  // namespace serialab::analysis
