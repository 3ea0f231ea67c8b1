#pragma once

#include "api/calls.hpp"
#include "model/property.hpp"

namespace serialab::api {

/// The `check` call on a recorded history. Without `only`, every isolation level.
Json checkRecorded(Request& request, const std::string& format, const std::optional<std::vector<Property>>& only);

}  // namespace serialab::api
