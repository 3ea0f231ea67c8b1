#include "explore/random_schedules.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace serialab::explore {
namespace {

constexpr uint32_t widthOfLargest = 6;
constexpr uint32_t widthWithRepeats = 8;
constexpr uint32_t widthWithAborts = 10;

/// A transaction that is in no conflict teaches nothing.
bool involvesAll(const PlainSchedule& schedule, uint32_t txns) {
  // Sets of transactions, as bits.
  std::array<uint32_t, largestExercise.items> users{};
  std::array<bool, largestExercise.items> isWritten{};
  for (const auto [txn, kind, item] : schedule) {
    if (kind < StatementKind::Commit) users[item] |= 1U << txn;
    if (kind == StatementKind::Write) isWritten[item] = true;
  }
  uint32_t involved = txns == 1 ? 1 : 0;
  for (size_t item = 0; item < users.size(); ++item)
    involved |= isWritten[item] && std::popcount(users[item]) > 1 ? users[item] : 0;
  return involved + 1 == 1U << txns;
}

/// Action 2i reads item i, and action 2i + 1 writes it. These are the actions that would repeat one, as bits.
uint32_t spentBy(uint32_t action) { return 1U << action | 1U << action / 2 * 2; }

/// Whether it may turn on a second read or write of an item.
bool concernsRepeats(const ExerciseQuestion& about) {
  using enum check::AnomalyKind;
  if (about.kind == ExerciseQuestion::Kind::Anomaly) return about.anomaly == NonRepeatableRead || about.anomaly == G1b;
  return about.kind == ExerciseQuestion::Kind::Property && isLevel(about.property) &&
         about.property != Property::Serializable;
}

}  // namespace

uint32_t itemsIn(const PlainSchedule& schedule) {
  uint32_t used = 0;
  for (const PlainStep& step : schedule) used |= step.kind < StatementKind::Commit ? 1U << step.item : 0;
  return used;
}

RandomSchedules::RandomSchedules(const Requirements& required, Random& random)
    : asked_(required.size), random_(random), repeatsFrom_(widthWithRepeats), abortsFrom_(widthWithAborts) {
  if (std::ranges::any_of(required.questions, concernsRepeats)) repeatsFrom_ = 0;
  for (const auto& [about, wanted] : required.demands) {
    if (about.kind == ExerciseQuestion::Kind::Abort) abortsFrom_ = wanted ? 0 : none;
    if (concernsRepeats(about)) repeatsFrom_ = 0;
  }
}

bool RandomSchedules::widen() {
  if (width_ == widthWithAborts) return false;
  ++width_;
  return true;
}

void RandomSchedules::narrowAfter(const PlainSchedule& found) {
  std::array<uint32_t, largestExercise.txns> spent{};
  for (const auto [txn, kind, item] : found) {
    if (kind == StatementKind::Commit) continue;
    const uint32_t action = 2 * item + (kind == StatementKind::Write ? 1 : 0);
    if (kind == StatementKind::Abort || (spent[txn] & 1U << action) != 0) return;
    spent[txn] |= spentBy(action);
  }
  width_ = std::max(leastWidth_, std::min(width_, widthOfLargest));
}

ExerciseSize RandomSchedules::drawSize() {
  const uint32_t room = std::min(width_, widthOfLargest);
  ExerciseSize size = asked_;
  if (size.txns == 0 && size.steps != 0 && (size.steps < 6 || room > 1)) {
    size.txns = 2 + random_.below(std::min(size.steps, 4U) - 1);
  } else if (size.txns == 0) {
    size.txns = room < 4 ? 3 : 3 + random_.below(2);
  }
  // With many transactions or steps on few items, nearly every schedule has a cycle.
  const uint32_t usual = std::clamp(std::max(size.txns - 1, size.steps / 4), 2U, largestExercise.items - 2);
  if (size.items == 0) size.items = room < 4 ? usual + random_.below(2) : usual - 1 + random_.below(4);
  if (size.steps == 0) size.steps = std::max(2 * size.txns, size.items + size.txns - 1) + random_.below(3 + room);
  return size;
}

void RandomSchedules::draw(ExerciseSize size, PlainSchedule& schedule) {
  const auto [txns, items, steps] = size;
  schedule.clear();
  if (steps < txns) return;
  std::array<uint32_t, largestExercise.txns> lengths;
  lengths.fill(1);
  for (uint32_t extra = txns; extra < steps; ++extra) ++lengths[random_.below(txns)];
  const uint32_t aborting = width_ >= abortsFrom_ ? random_.below(2 * txns) : none;
  serial_.clear();
  for (uint32_t txn = 0; txn < txns; ++txn) {
    if (!drawAccesses(txn, lengths[txn], items)) return;
    serial_.push_back({txn, txn == aborting ? StatementKind::Abort : StatementKind::Commit});
  }
  if (involvesAll(serial_, txns) && (asked_.items == 0 || itemsIn(serial_) + 1 == 1U << items))
    interleave(std::span(lengths).first(txns), schedule);
}

/// As in most textbooks, a transaction reads an item at most once and then writes it at most once; false if it runs
/// out of such steps. Where repeats are allowed, a step only differs from the one before it.
bool RandomSchedules::drawAccesses(uint32_t txn, uint32_t length, uint32_t items) {
  const uint32_t all = (1U << 2 * items) - 1;
  uint32_t open = all;
  for (uint32_t step = 0; step < length; ++step) {
    if (open == 0) return false;
    uint32_t action = random_.below(2 * items);
    while ((open & 1U << action) == 0) action = random_.below(2 * items);
    serial_.push_back({txn, action % 2 == 0 ? StatementKind::Read : StatementKind::Write, action / 2});
    open &= ~spentBy(action);
    if (width_ >= repeatsFrom_) open = all & ~(1U << action);
  }
  return true;
}

/// Some classes need long turns and others short ones, so each draw has its own readiness to change.
void RandomSchedules::interleave(std::span<const uint32_t> lengths, PlainSchedule& schedule) {
  for (size_t first = 0; uint32_t length : lengths) {
    rest_.push_back(std::span(serial_).subspan(std::exchange(first, first + length + 1), length + 1));
  }
  const uint32_t stays = random_.below(8);
  for (size_t at = rest_.size(); !rest_.empty();) {
    if (at >= rest_.size() || random_.below(8) >= stays) at = random_.below(rest_.size());
    schedule.push_back(rest_[at].front());
    rest_[at] = rest_[at].subspan(1);
    if (rest_[at].empty()) rest_.erase(rest_.begin() + static_cast<ptrdiff_t>(std::exchange(at, rest_.size())));
  }
}

}  // namespace serialab::explore
