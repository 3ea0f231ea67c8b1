#pragma once

#include "report/words.hpp"

namespace serialab::report {

enum class Detail : uint8_t {
  Full,
  NoOrder,    ///< Without the list of a long order.
  BasisOnly,  ///< For a finding that follows from another in the same report: only that it does.
};

/// A `Property` of wasm/src/results/check.ts, apart from `verified` and the extras that need more work.
Json findingJson(const Words& words, Property property, const Finding& finding, Detail detail = Detail::Full);

}  // namespace serialab::report
