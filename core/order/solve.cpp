// Inference settles almost everything. What is left goes to the bounded-width search, which has the polynomial
// guarantee, and then to case splitting, which can say why and does not mind width.
#include "order/bounded_width.hpp"
#include "order/case_split.hpp"
#include "order/inference.hpp"

namespace serialab::order {
namespace {

/// Once the answer is known, a readable proof of it is worth only so much.
constexpr uint64_t explanationWork = 300'000;

/// Runs a stage on part of the budget, and charges what it used.
auto withUpTo(uint64_t units, Budget& budget, auto stage) {
  Budget part(units);
  auto result = stage(part);
  budget.spend(units - part.left());
  return result;
}

}  // namespace

Answer solve(const Problem& problem, Budget& budget) {
  const Index index(problem);
  Inference inference(problem, index);
  const auto split = [&](Budget& part) { return splitCases(problem, inference, part); };

  const Outcome outcome = withUpTo(budget.left() / 2, budget, [&](Budget& part) { return inference.saturate(part); });
  if (outcome.kind == Outcome::Kind::Solved) return outcome.order;
  if (outcome.kind == Outcome::Kind::Cyclic) return split(budget);

  const Answer searched = withUpTo(budget.left() / 2, budget, [&](Budget& part) {
    return searchBoundedWidth(problem, index, inference.graph(), part);
  });
  if (std::holds_alternative<Solution>(searched)) return searched;
  if (std::holds_alternative<NoEvidence>(searched)) return split(budget);
  const Answer explained = withUpTo(std::min(budget.left(), explanationWork), budget, split);
  return std::holds_alternative<Proof>(explained) ? explained : searched;
}

}  // namespace serialab::order
