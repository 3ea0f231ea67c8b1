#pragma once

#include "protocol/run.hpp"
#include "report/json.hpp"
#include "report/locator.hpp"

namespace serialab::report {

/// How many written steps, and how many events, a result lists.
inline constexpr uint32_t mostListedInRun = 5000;

/// A RunReport without its `check`. Throws InputError if an invariant cannot be judged.
Json runJson(const protocol::Run& run, const std::optional<sim::Order>& order, const Locator& locator);

/// A row of a CompareReport that says nothing yet about a run.
Json emptyComparisonRow(const protocol::Setup& setup);
/// Fills in what the run itself shows, which leaves `serializable` and `anomalies`.
void addToComparisonRow(Json& row, const protocol::Run& run);

Json errorJson(const protocol::ServerError& error);
Json protocolEntry(const protocol::ProtocolType& type);

}  // namespace serialab::report
