// Inference settles almost everything. What is left goes by turns to learning, which is quick and does not mind width,
// and to the bounded-width search, which has the polynomial guarantee. Case splitting then tries to say why.
#include "order/bounded_width.hpp"
#include "order/case_split.hpp"
#include "order/first_order.hpp"
#include "order/inference.hpp"
#include "order/learning.hpp"

namespace serialab::order {
namespace {

/// Once the answer is known, a readable proof of it is worth only so much.
constexpr uint64_t explanationWork = 300'000;
constexpr uint64_t explanationWorkPerPart = 200;
/// A round of inference is worth its time while it finds a fact for this many parts of the problem.
constexpr uint64_t partsPerFact = 200;
/// Learning is nearly always the quicker, so it gets this many times the work.
constexpr uint64_t learningShare = 16;

/// Runs a stage on part of the budget, and charges what it used.
auto withUpTo(uint64_t units, Budget& budget, auto stage) {
  units = std::min(units, budget.left());
  Budget part(units);
  auto result = stage(part);
  budget.spend(units - part.left());
  return result;
}

Answer search(const Problem& problem, const Index& index, Inference& inference, Budget& budget) {
  const graph::Digraph forced = inference.skeleton();
  Solution start = patientOrder(problem, index, inference.versions(), forced, problem.priority);
  const size_t faults = replay(problem, index, start).faults();
  if (faults == 0) return start;
  if (faults > problem.size() / partsPerFact) {
    Solution other = patientOrder(problem, index, inference.versions(), forced, priorityByDepth(forced));
    if (replay(problem, index, other).faults() < faults) start = std::move(other);
  }

  Learning learning(problem, index, forced, start);
  Answer answer;
  for (uint64_t turn = 10'000 + 64 * problem.size(); std::holds_alternative<NoEvidence>(answer) && budget.left() > 0; turn *= 2) {
    answer = withUpTo(std::min(learningShare * turn, 1 + budget.left() * 7 / 8), budget, [&](Budget& part) { return learning.run(part); });
    if (!std::holds_alternative<NoEvidence>(answer)) break;
    answer = withUpTo(turn, budget, [&](Budget& part) { return searchBoundedWidth(problem, index, forced, part); });
  }
  return answer;
}

}  // namespace

Answer solve(const Problem& problem, Budget& budget) {
  const Index index(problem);
  Inference inference(problem, index);
  const auto split = [&](Budget& part) { return splitCases(problem, inference, part); };

  Outcome outcome = withUpTo(budget.left() / 2, budget, [&](Budget& part) { return inference.saturate(part, problem.size() / partsPerFact); });
  if (outcome.kind == Outcome::Kind::Solved) return std::move(outcome.order);
  if (outcome.kind == Outcome::Kind::Cyclic) return split(budget);

  Answer searched = search(problem, index, inference, budget);
  if (!std::holds_alternative<Exhausted>(searched)) return searched;
  const Answer explained = withUpTo(explanationWork + explanationWorkPerPart * problem.size(), budget, split);
  return std::holds_alternative<Proof>(explained) ? explained : searched;
}

}  // namespace serialab::order
