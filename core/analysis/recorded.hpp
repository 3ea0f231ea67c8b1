#pragma once

#include "check/implication.hpp"
#include "check/schedule.hpp"
#include "graph/budget.hpp"
#include "model/history.hpp"

namespace serialab::analysis {

/// Part of a recorded history. It asks no more of an order than the whole does, so a level that it violates is
/// violated by the whole.
struct Excerpt {
  History history;
  /// Each step's id in the whole, ascending.
  IdVector<StepId, StepId> origin;
  /// Whether a read has lost sources that real time rules out. It then speaks only of levels that keep real time.
  bool leansOnTime = false;

  /// Makes an excerpt of `outer` one of the history that `outer` is from.
  void liftFrom(const Excerpt& outer) {
    for (StepId& step : origin) step = outer.origin[step];
    leansOnTime |= outer.leansOnTime;
  }
};

/// Keeps the chosen reads and writes, and the ends of their transactions. It leaves out a write if the one that
/// replaces it is not chosen, and a read if any write that it may have seen is left out. With `byTime`, a read needs
/// only one of them, and those that real time allows.
Excerpt excerptOf(const History& whole, IdVector<StepId, uint8_t> isChosen, bool byTime = false);

/// The transactions with ids from `first` up to `end`, and the writes that they are known to read. With `byTime`, also
/// those that they may have read.
Excerpt stretchOf(const History& whole, uint32_t first, uint32_t end, bool byTime);

/// A core may blame a read for a write that begins after it, though its value was there before. This is that read,
/// the last such write that ends before it begins, and the first that replaces that one.
std::optional<Excerpt> staleReadBehind(const History& whole, const Excerpt& leaning);

/// The part of a recorded history that a violation comes down to, like the unsatisfiable core of a formula. Its
/// finding is that the excerpt violates the level.
struct ViolatingCore : check::LevelFinding {
  Excerpt excerpt;
  /// Whether it is known that no transaction and no step can be left out.
  bool isMinimal = false;
};

/// What settles the isolation levels of a recorded history. A wanted level that none of these settles is unknown.
struct RecordedLevels {
  /// Of the whole history.
  std::vector<check::LevelFinding> orders;
  /// One for each of the weakest wanted levels that are violated. Any that shows `serializable` violated is first.
  std::vector<ViolatingCore> cores;
  bool isCancelled = false;
};

inline bool keepsRealTime(Property level) { return level == Property::StrictSerializable; }

bool appliesToRecording(Property property, const History& recorded);

/// Progress is told as each level begins, and a cancel leaves the rest unknown.
RecordedLevels settleLevels(const check::Schedule& recorded, std::span<const Property> wanted,
                            const Progress& progress = {},
                            const std::function<void(const RecordedLevels&)>& onDecided = {});

/// A transaction of unknown outcome may have been rolled back, however many have read it, and read uncommitted allows
/// that. If it matters, this is the history in which all such abort, which an order for that level is about.
std::optional<History> withRollbacks(const History& recorded, Property level);

/// One level of a recorded history, from its definition alone. With `onlyLearns`, any refutation has a proof.
Finding judgeRecorded(const check::Schedule& recorded, Property level, Budget& budget, bool onlyLearns = false);

/// `finding` shows that the history violates the level.
ViolatingCore shrink(const check::Schedule& recorded, Property level, const Finding& finding);

/// A core of the history that the part is from, if the part violates the level.
std::optional<ViolatingCore> coreIn(const Excerpt& part, check::Effort effort, Property level, Budget& budget);

// following_time.cpp
/// At most one of the two.
struct Shortcut {
  std::optional<Finding> finding;
  std::optional<ViolatingCore> core;
};

/// Tries to settle a level of a long history in one pass along its time, or by a violation where that gets stuck.
Shortcut followTime(const check::Schedule& recorded, Property level);

/// The same for register operations of any number, by the search by values.
Shortcut followValues(const check::Schedule& recorded, Property level);

// timeless.cpp
/// Small parts that do not lean on time, and may well violate a weaker level than the core that does.
std::vector<Excerpt> timelessParts(const check::Schedule& recorded, const Excerpt& leaning);

// narrowing.cpp
/// Tries to settle a level that leaves a recording's sessions out, by searches that are much quicker than its own.
std::optional<Finding> judgeNarrowly(const check::Schedule& recorded, Property level);

/// For such a level too. Most violations are among transactions that ran at about the same time, and the stretches of a
/// long history are much quicker to judge one by one.
std::optional<ViolatingCore> coreInStretch(const check::Schedule& recorded, Property level);

}  // namespace serialab::analysis
