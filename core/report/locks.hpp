#pragma once

#include "check/lock_rules.hpp"
#include "report/words.hpp"

namespace serialab::report {

Json lockRuleJson(const Words& words, const check::LockFinding& finding);

}  // namespace serialab::report
