#pragma once

#include <functional>

#include "check/schedule.hpp"

namespace serialab::check {

/// Whether some read has a choice of sources.
inline bool hasOpenReads(const History& history) {
  return history.recording && !history.recording->sourceSetOf.empty();
}

/// Gives a verdict on these reads alone, with the scope's sources: an order, a refutation or `unknown`.
using SourceJudge = std::function<Finding(const Scope&, std::span<const StepId> reads)>;

/// Looks for a source for each open read such that the judge finds an order.
Finding searchSources(const Schedule& schedule, std::span<const StepId> reads, const SourceJudge& judge,
                      Budget& budget);

}  // namespace serialab::check
