#pragma once

// Graphs over transactions, in which each arc keeps its reason.
#include "check/schedule.hpp"
#include "graph/cycles.hpp"

namespace serialab::check {

using Precedences = std::vector<Precedence>;

/// Its arcs are the precedences, index for index.
graph::Digraph graphOf(const Schedule& schedule, const Precedences& precedences);

/// The nodes that are transactions of the scope, as transactions.
std::vector<TxnId> txnsAmong(const Scope& scope, std::span<const graph::Node> nodes);

Finding holdsInOrder(std::span<const TxnId> txns);
Finding violatedByCycle(const Precedences& precedences, const graph::Path& cycle);

/// Holds, with the order closest to that of arrival, or is violated, with a shortest cycle.
Finding orderOrCycle(const Schedule& schedule, const Scope& scope, const Precedences& precedences);

/// The priorities of an order that follows every precedence that is on no cycle. It is the first that a search tries.
std::vector<uint32_t> likelyPriority(const Schedule& schedule, const Precedences& precedences);

/// Each transaction of the scope after the one before it in its session.
Precedences sessionOrder(const Schedule& schedule, const Scope& scope);

/// Enough pairs to imply the order of each recorded list.
Precedences listOrder(const Schedule& schedule, const Scope& scope);

/// Enough pairs to imply that whoever ends before another begins comes first. Nothing if the budget runs out.
std::optional<Precedences> realTimeOrder(const Schedule& schedule, const Scope& scope, const Ends& ends,
                                         Budget& budget);

/// Adds nothing if the first step is noStep, or if both are of one transaction.
void addConflict(const Schedule& schedule, StepId first, StepId second, Precedences& conflicts);

Precedence readsFrom(const Schedule& schedule, StepId read, StepId source);

}  // namespace serialab::check
