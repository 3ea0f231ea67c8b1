#pragma once

#include "check/precedences.hpp"
#include "check/versions.hpp"
#include "order/tuning.hpp"

namespace serialab::check {

/// A level that needs the order search. It explains only the given reads, which are the scope's.
Finding strongLevel(const Schedule& schedule, const Scope& scope, std::span<const StepId> reads, const Demands& demands,
                    const std::vector<uint32_t>& priority, Budget& budget);

/// Causal consistency or a level below it, where what a transaction must see does not depend on the commit order.
Finding weakLevel(const Schedule& schedule, const Demands& demands, Budget& budget);

/// Either of them, for the whole of a history in which each read has one source.
Finding judgeLevel(const Schedule& schedule, const Demands& demands, const std::vector<uint32_t>& priority,
                   Budget& budget);

// These are for recordings, and are apart so that the module with which a page starts can do without them.
/// A weak level where some reads have a choice of sources.
Finding weakLevelWithChoices(const Schedule& recorded, const Demands& demands, Budget& budget);

/// Any level. If learning rules out every order, the evidence has a proof of that.
Finding judgeRecording(const Schedule& recorded, const Demands& demands, Budget& budget, bool onlyLearns = false);

// registers.cpp
/// An order, if these are register operations with repeated values, and the search by values finds one for the level.
/// Otherwise the transaction at which that got stuck, or noTxn.
std::variant<Finding, TxnId> orderByValues(const Schedule& recorded, const Demands& demands, Budget& budget);

// pacing.cpp
/// Each transaction's place in the order in which a recording's transactions most likely ran.
std::vector<uint32_t> likelyRanks(const Schedule& recorded);

// along_time.cpp
/// Supposes that each transaction of a recording took effect while it ran, or else near its place in the file. That
/// makes a level's search linear, and an order that it finds needs no such supposition. Where it gets stuck, it asks
/// whether to stop, or to try again with times that are less exact.
std::optional<Finding> passAlongTime(const Schedule& recorded, const Demands& demands, Budget& budget,
                                     const std::function<bool(TxnId)>& stopsAt,
                                     uint32_t margin = order::tuning.windowMargin);

/// The width of the order that the C-rule forces, unless that has a cycle or the budget runs out.
std::optional<Width> width(const Schedule& schedule);

// certificate.cpp
/// Holds the order that these pairs generate against the C-rule and the V-rule. Of its linear extensions, the one
/// reported follows `priority`. A cycle among the pairs throws std::bad_optional_access.
Certificate certify(const Schedule& schedule, const std::vector<TxnPair>& pairs, const std::vector<uint32_t>& priority);

/// The order made by the paths of the MVSG whose version order follows a serial order (Theorem 17). If the serial
/// order explains every read, this one satisfies both rules, and orders no more than it must.
std::vector<TxnPair> orderFromMvsg(const Schedule& schedule, std::span<const TxnId> serialOrder);

}  // namespace serialab::check
