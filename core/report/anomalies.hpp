#pragma once

#include "check/anomalies.hpp"
#include "report/words.hpp"

namespace serialab::report {

Json anomalyJson(const Words& words, const check::Anomaly& anomaly);
std::string_view idOf(check::AnomalyKind kind);
std::string_view nameOf(check::AnomalyKind kind);
bool isAllowedBy(check::AnomalyKind kind, Property level);
/// A hazard can occur in a serializable schedule.
bool isHazard(check::AnomalyKind kind);

}  // namespace serialab::report
