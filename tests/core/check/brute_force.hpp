#pragma once

// The definitions, applied literally to tiny schedules by trying every order and every placement of the commits.
#include <string>

#include "model/conventions.hpp"
#include "model/history.hpp"
#include "model/property.hpp"

namespace serialab::testing {

Verdict bruteForce(const History& history, const Conventions& conventions, Property property);

}  // namespace serialab::testing
