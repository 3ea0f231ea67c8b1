#pragma once

#include "model/history.hpp"

namespace serialab::report {

/// A retold history in plain notation. Comments say what had to be renamed, and where a write stands in for one that
/// the notation cannot name.
std::string scheduleText(const History& told);

}  // namespace serialab::report
