#pragma once

#include "check/checker.hpp"
#include "report/json.hpp"

namespace serialab::api {

/// Adds a remark to each of these properties whose verdict another convention would change.
void addRemarks(check::Checker& checker, std::span<const Property> wanted, Json& properties);

}  // namespace serialab::api
