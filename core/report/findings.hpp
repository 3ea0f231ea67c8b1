#pragma once

#include "report/words.hpp"

namespace serialab::report {

/// A `Property` of wasm/src/results/check.ts, apart from `verified` and the extras that need more work.
Json findingJson(const Words& words, Property property, const Finding& finding, bool listsOrder = true);

}  // namespace serialab::report
