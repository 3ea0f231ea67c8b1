#pragma once

#include "protocol/registry.hpp"
#include "report/json.hpp"

namespace serialab::report {

/// A SqlReport: the program's schedule as statements for a real server, with what the simulation expects of each.
/// The protocol must have a dialect, and each transaction an end. Throws InputError.
Json sqlJson(Program program, const protocol::Setup& setup);

}  // namespace serialab::report
