#pragma once

#include "api/calls.hpp"
#include "protocol/registry.hpp"

namespace serialab::api {

/// The text's first schedule with its missing commits added, and a notice for each of those two.
Program runnableProgram(Request& request);

/// The protocol that the options name, or else the text, or else `none`.
protocol::Setup chosenSetup(const Request& request, const Program& program);

}  // namespace serialab::api
