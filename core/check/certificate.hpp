#pragma once

#include "check/versions.hpp"

namespace serialab::check {

/// Holds the order that these pairs generate against the C-rule and the V-rule. Of its linear extensions, the one
/// reported follows `priority`. A cycle among the pairs throws std::bad_optional_access.
Certificate certify(const Schedule& schedule, const std::vector<TxnPair>& pairs, const std::vector<uint32_t>& priority);

/// The order made by the paths of the MVSG whose version order follows a serial order (Theorem 17). If the serial
/// order explains every read, this one satisfies both rules, and orders no more than it must.
std::vector<TxnPair> orderFromMvsg(const Schedule& schedule, std::span<const TxnId> serialOrder);

}  // namespace serialab::check
