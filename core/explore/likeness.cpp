#include "explore/likeness.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "explore/exercises.hpp"

namespace serialab::explore {
namespace {

/// SplitMix64's finalizer, of two values.
uint64_t blended(uint64_t first, uint64_t second) {
  uint64_t bits = first * 0x9E3779B97F4A7C15 + second + 1;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// Colour refinement, on the reads and writes but one. A step starts with its kind and the number of earlier writes of
/// its item, which is all that the order of conflicts says of it. In each round it then takes in the sequence of its
/// transaction's colours, and the sum of its item's. No name plays a part.
uint64_t fingerprintWithout(std::span<const PlainStep> accesses, size_t leftOut) {
  constexpr int rounds = 3;
  const auto forEachStep = [&](auto visit) {
    for (size_t at = 0; at < accesses.size(); ++at) {
      if (at != leftOut) visit(accesses[at], at);
    }
  };
  std::array<uint64_t, largestExercise.steps> colours{};
  std::array<uint32_t, largestExercise.items> writes{};
  forEachStep([&](const PlainStep& step, size_t at) {
    colours[at] = step.kind == StatementKind::Write ? 2 * writes[step.item]++ + 1 : 2 * writes[step.item];
  });
  for (int round = 0; round < rounds; ++round) {
    std::array<uint64_t, largestExercise.txns> txns{};
    std::array<uint64_t, largestExercise.items> items{};
    forEachStep([&](const PlainStep& step, size_t at) {
      colours[at] = txns[step.txn] = blended(txns[step.txn], colours[at]);
      items[step.item] += colours[at];
    });
    forEachStep([&](const PlainStep& step, size_t at) {
      colours[at] = blended(blended(colours[at], txns[step.txn]), items[step.item]);
    });
  }
  return std::accumulate(colours.begin(), colours.end(), uint64_t{0});
}

/// Whether any of a schedule's fingerprints passes. Two schedules that are alike have one in common.
template <class Test>
bool anyFingerprint(std::span<const PlainStep> schedule, Test passes) {
  std::array<PlainStep, largestExercise.steps> accesses;
  const auto isAccess = [](const PlainStep& step) { return step.kind < StatementKind::Commit; };
  const size_t count = std::ranges::copy_if(schedule, accesses.begin(), isAccess).out - accesses.begin();
  for (size_t leftOut = 0; leftOut <= count; ++leftOut) {
    if (passes(fingerprintWithout(std::span(accesses).first(count), leftOut))) return true;
  }
  return false;
}

}  // namespace

bool Taken::hasOneLike(std::span<const PlainStep> schedule) const {
  return anyFingerprint(schedule, [&](uint64_t print) { return prints_.contains(print); });
}

void Taken::add(std::span<const PlainStep> schedule) {
  anyFingerprint(schedule, [&](uint64_t print) {
    prints_.insert(print);
    return false;
  });
}

}  // namespace serialab::explore
