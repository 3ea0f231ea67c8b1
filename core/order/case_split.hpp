#pragma once

#include "order/inference.hpp"

namespace serialab::order {

/// Tries both places for a rival wherever inference is stuck. Gives a solution, or a proof with only the facts and
/// cases that it needs, or nothing if the budget runs out or only open reads are at fault.
Answer splitCases(const Problem& problem, Inference& inference, Budget& budget);

}  // namespace serialab::order
