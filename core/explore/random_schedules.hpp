#pragma once

#include "explore/exercises.hpp"
#include "explore/random.hpp"
#include "explore/small_programs.hpp"

namespace serialab::explore {

/// The items that it reads or writes, as bits.
uint32_t itemsIn(const PlainSchedule& schedule);

/// Draws schedules in which every transaction has a conflict. They are small, until it is told to widen its range.
class RandomSchedules {
 public:
  RandomSchedules(const Requirements& required, Random& random);

  /// Sizes within the present range, with those that were asked for.
  ExerciseSize drawSize();
  /// The schedule is left empty if the draw is no good. It has at most so many items, unless their number was asked
  /// for.
  void draw(ExerciseSize size, PlainSchedule& schedule);

  /// Allows larger schedules from now on, and at last repeats and aborts. False if it already allows all.
  bool widen();
  uint32_t width() const { return width_; }
  void setLeastWidth(uint32_t width) { width_ = leastWidth_ = width; }
  /// A run of bad luck widens the range too. A find with no repeat or abort shows that it can do without them again.
  void narrowAfter(const PlainSchedule& found);

 private:
  bool drawAccesses(uint32_t txn, uint32_t length, uint32_t items);
  void interleave(std::span<const uint32_t> lengths, PlainSchedule& schedule);

  ExerciseSize asked_;
  Random& random_;
  uint32_t width_ = 0;
  uint32_t leastWidth_ = 0;
  /// The widths from which a transaction may repeat an access, and abort.
  uint32_t repeatsFrom_;
  uint32_t abortsFrom_;
  // Scratch space: the transactions one after another, and what is left of each to interleave.
  PlainSchedule serial_;
  std::vector<std::span<const PlainStep>> rest_;
};

}  // namespace serialab::explore
