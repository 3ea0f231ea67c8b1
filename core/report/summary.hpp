#pragma once

#include "check/anomalies.hpp"
#include "report/words.hpp"

namespace serialab::report {

// These read the verdicts from a report's `properties`, and pass over those that it lacks.

/// The one thing to say first. It needs `serializable`.
Json headlineJson(const Words& words, const Json& properties, const check::Anomalies& anomalies);

/// Why verdicts that seem to contradict each other do not.
Json puzzlesJson(const Words& words, const Json& properties, const check::Anomalies& anomalies);

}  // namespace serialab::report
