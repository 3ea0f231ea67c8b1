#include "check/precedences.hpp"

#include <algorithm>
#include <deque>

#include "graph/orders.hpp"

namespace serialab::check {

graph::Digraph graphOf(const Schedule& schedule, const Precedences& precedences) {
  std::vector<graph::Arc> arcs;
  arcs.reserve(precedences.size());
  for (const Precedence& p : precedences) arcs.push_back({indexOf(p.before.txn), indexOf(p.after.txn)});
  return {schedule.history.txnCount(), std::move(arcs)};
}

std::vector<TxnId> txnsAmong(const Scope& scope, std::span<const graph::Node> nodes) {
  std::vector<TxnId> txns;
  for (graph::Node node : nodes) {
    if (scope.has[TxnId{node}]) txns.push_back(TxnId{node});
  }
  return txns;
}

Finding holdsInOrder(std::span<const TxnId> txns) {
  SerialOrder order;
  for (TxnId txn : txns) order.moments.push_back({txn});
  return {Verdict::Holds, std::move(order)};
}

Finding violatedByCycle(const Precedences& precedences, const graph::Path& cycle) {
  Refutation refutation;
  Claim<Precedence> contradiction{Role::Contradiction};
  for (graph::ArcIndex arc : cycle) {
    contradiction.path.push_back(refutation.claims.size());
    refutation.claims.push_back({Role::Follows, precedences[arc]});
  }
  refutation.claims.push_back(std::move(contradiction));
  return {Verdict::Violated, std::move(refutation)};
}

Finding orderOrCycle(const Schedule& schedule, const Scope& scope, const Precedences& precedences) {
  const graph::Digraph graph = graphOf(schedule, precedences);
  const auto order = graph::topologicalOrder(graph, schedule.arrivalPriority());
  if (order) return holdsInOrder(txnsAmong(scope, *order));
  Budget budget(2'000'000);
  return violatedByCycle(precedences, graph::shortestCycle(graph, budget));
}

std::vector<uint32_t> likelyPriority(const Schedule& schedule, const Precedences& precedences) {
  const graph::Digraph graph = graphOf(schedule, precedences);
  const std::vector<uint32_t> component = graph::strongComponents(graph);
  std::vector<graph::Arc> acyclic = graph.arcs();
  std::erase_if(acyclic, [&](graph::Arc arc) { return component[arc.from] == component[arc.to]; });
  return graph::ranksOf(*graph::topologicalOrder({graph.size(), std::move(acyclic)}, schedule.arrivalPriority()));
}

Precedences sessionOrder(const Schedule& schedule, const Scope& scope) {
  Precedences order;
  for (const std::vector<TxnId>& session : schedule.history.sessions) {
    TxnId previous = noTxn;
    for (TxnId txn : session) {
      if (!scope.has[txn]) continue;
      if (previous != noTxn) order.push_back({{previous}, {txn}, Cause::Session});
      previous = txn;
    }
  }
  return order;
}

Precedences listOrder(const Schedule& schedule, const Scope& scope) {
  const History& history = schedule.history;
  Precedences order;
  if (!history.recording || history.recording->listPlace.empty()) return order;
  const IdVector<StepId, uint32_t>& places = history.recording->listPlace;
  std::vector<StepId> appends;
  for (ItemId item : history.names.items.ids()) {
    appends.clear();
    for (StepId id : schedule.stepsOn[item]) {
      if (places[id] != 0 && scope.has[schedule[id].txn]) appends.push_back(id);
    }
    std::ranges::sort(appends, {}, [&](StepId id) { return pairKey(places[id], id); });
    StepId last = noStep;
    for (StepId id : appends) {
      if (last != noStep && schedule[last].txn != schedule[id].txn)
        order.push_back({{schedule[last].txn}, {schedule[id].txn}, Cause::ListOrder, last, id});
      if (places[id] != none) last = id;
    }
  }
  return order;
}

std::optional<Precedences> realTimeOrder(const Schedule& schedule, const Scope& scope, const Ends& ends,
                                         Budget& budget) {
  std::vector<TxnId> byEnd = schedule.txnsIn(scope);
  std::ranges::sort(byEnd, {}, [&](TxnId txn) { return ends[txn]; });
  Precedences order;
  // Those that have ended, except the ones that another of them already follows.
  std::deque<TxnId> frontier;
  auto nextToEnd = byEnd.begin();
  for (StepId id : schedule.steps()) {
    const TxnId txn = schedule[id].txn;
    if (!scope.has[txn] || schedule.txns[txn].first != id) continue;
    for (; ends[*nextToEnd] < Time{id}; ++nextToEnd) {
      while (!frontier.empty() && ends[frontier.front()] < Time{schedule.txns[*nextToEnd].first}) frontier.pop_front();
      frontier.push_back(*nextToEnd);
    }
    if (!budget.spend(32 * frontier.size())) return std::nullopt;
    for (TxnId ended : frontier) order.push_back({{ended}, {txn}, Cause::RealTime, schedule.txns[ended].last, id});
  }
  return order;
}

void addConflict(const Schedule& schedule, StepId first, StepId second, Precedences& conflicts) {
  if (first == noStep || schedule[first].txn == schedule[second].txn) return;
  conflicts.push_back({{schedule[first].txn}, {schedule[second].txn}, Cause::Conflict, first, second});
}

Precedence readsFrom(const Schedule& schedule, StepId read, StepId source) {
  return {{schedule[source].txn}, {schedule[read].txn}, Cause::ReadsFrom, read, noStep, source};
}

}  // namespace serialab::check
