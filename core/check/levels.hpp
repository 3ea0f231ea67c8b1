#pragma once

#include "check/precedences.hpp"

namespace serialab::check {

/// Prefix consistency and the levels above it, which need the order search.
Finding strongLevel(const Schedule& schedule, const Scope& scope, Property level, const std::vector<uint32_t>& priority,
                    Budget& budget);

/// Read committed, read atomic or causal, where what a transaction must see does not depend on the commit order.
Finding weakLevel(const Schedule& schedule, Property level, Budget& budget);

/// The width of the order that the C-rule forces, unless that has a cycle or the budget runs out.
std::optional<Width> width(const Schedule& schedule);

}  // namespace serialab::check
