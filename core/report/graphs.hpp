#pragma once

#include "check/versions.hpp"
#include "report/words.hpp"

namespace serialab::report {

/// A `Graph` over the scope's transactions, with a shortest cycle or an order.
Json graphJson(const Words& words, const check::Scope& scope, const check::Precedences& precedences);
Json mvsgJson(const Words& words, const check::Versions& versions);
Json partialOrderJson(const Words& words, const PartialOrder& order);

enum class Origin : uint8_t { Found, Proposed, Protocol };

Json certificateJson(const Words& words, const Certificate& certificate, Origin origin);

}  // namespace serialab::report
