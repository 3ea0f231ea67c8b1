#pragma once

#include "explore/bounded.hpp"
#include "report/json.hpp"

namespace serialab::report {

/// A `VerifyReport`.
Json verificationJson(const protocol::Setup& setup, const explore::Bound& bound, const explore::Verification& found,
                      bool cancelled);

}  // namespace serialab::report
