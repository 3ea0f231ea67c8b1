// Register operations read or write one item each, and a test gives them only a few values.
#include "check/levels.hpp"
#include "check/polygraph.hpp"
#include "check/reads.hpp"
#include "order/by_values.hpp"

namespace serialab::check {
namespace {

/// A compare-and-set has a read, a write and a commit, and a read of the epilogue's item if there is one.
constexpr size_t stepsPerOperation = 4;

Scope writersOf(const Schedule& recorded) {
  Scope writers{IdVector<TxnId, bool>(recorded.history.txnCount())};
  for (const Step& step : recorded.history.steps) {
    if (step.isWrite()) writers.has[step.txn] = recorded.survivors.has[step.txn];
  }
  return writers;
}

}  // namespace

std::variant<Finding, TxnId> orderByValues(const Schedule& recorded, const Demands& demands, Budget& budget) {
  const History& history = recorded.history;
  if (!hasOpenReads(history) || history.steps.size() > stepsPerOperation * history.txnCount() ||
      !demands.needsSearch() || demands.hasSnapshots())
    return noTxn;
  const Scope& scope = recorded.survivors;
  const auto question =
      polygraphOf(recorded, scope, readsIn(recorded, scope), demands, likelyRanks(recorded), Purpose::OrderOnly);
  const auto* asked = std::get_if<Polygraph>(&question);
  if (asked == nullptr) return noTxn;

  order::Statistics unused;
  const auto search = [&](const Polygraph& polygraph, bool leaps) -> std::variant<Finding, TxnId> {
    const auto outcome = searchByValues(polygraph.problem(), leaps, budget,
                                        recorded.effort.statistics ? *recorded.effort.statistics : unused);
    if (const auto* solution = std::get_if<order::Solution>(&outcome)) return polygraph.holdsBy(*solution);
    const order::Node stuck = std::get<order::Node>(outcome);
    return stuck < history.txnCount() ? TxnId{stuck} : noTxn;
  };
  // Many systems write in real time and read from a replica that lags. To suppose so leaves few choices.
  if (history.recording->timed && demands.sessions && !demands.realTime) {
    Polygraph supposed = *asked;
    supposed.require(realTimeOrder(recorded, writersOf(recorded), recorded.latestEnds));
    if (auto outcome = search(supposed, false); std::holds_alternative<Finding>(outcome)) return outcome;
  }
  return search(*asked, !demands.realTime);
}

}  // namespace serialab::check
