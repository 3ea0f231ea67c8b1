// With this in place of core/api/later_calls.cpp, the link drops all that only those calls need.
#include "api/json.hpp"

std::span<const serialab::api::Call> serialab::api::laterCalls() { return {}; }
