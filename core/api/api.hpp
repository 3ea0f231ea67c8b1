#pragma once

#include <string>

#include "model/progress.hpp"

namespace serialab::api {

/// The core's one entry point: runs the named call on `input`, with `options` as JSON, and returns JSON.
/// Bad input is a result, never an exception.
std::string call(const std::string& name, const std::string& input, const std::string& options,
                 const Progress& progress = {});

}  // namespace serialab::api
