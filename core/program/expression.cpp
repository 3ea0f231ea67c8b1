#include "program/expression.hpp"

namespace serialab {
namespace {

/// A value, or the term that kept it from having one. Faults travel like this so that `and` and `or` can drop them.
struct Outcome {
  int64_t value = 0;
  const Term* culprit = nullptr;
  const char* fault = nullptr;  ///< Absent if the culprit is merely unknown.
};

Outcome arithmetic(const Term& term, int64_t a, int64_t b) {
  int64_t result = 0;
  bool overflow = false;
  switch (term.op) {
    case Operator::Add:
      result = a + b;
      break;
    case Operator::Subtract:
      result = a - b;
      break;
    case Operator::Multiply:
      overflow = __builtin_mul_overflow(a, b, &result);
      break;
    case Operator::Divide:
      if (b == 0) return {0, &term, "This divides by zero."};
      return {a / b};
    case Operator::Less:
      return {a < b};
    case Operator::LessOrEqual:
      return {a <= b};
    case Operator::Greater:
      return {a > b};
    case Operator::GreaterOrEqual:
      return {a >= b};
    case Operator::Equal:
      return {a == b};
    case Operator::NotEqual:
      return {a != b};
    default:
      return {a != 0 && b != 0};
  }
  if (overflow || result > largestValue || result < -largestValue) {
    return {0, &term, "This overflows: values must stay within ±2^53."};
  }
  return {result};
}

Outcome combine(const Term& term, const Outcome& a, const Outcome& b) {
  if (a.fault) return a;
  if (term.op == Operator::And || term.op == Operator::Or) {
    const bool decisive = term.op == Operator::Or;
    const auto decides = [&](const Outcome& side) { return !side.culprit && (side.value != 0) == decisive; };
    if (decides(a) || decides(b)) return {decisive};
    return a.culprit ? a : b.culprit ? b : Outcome{!decisive};
  }
  if (b.fault) return b;
  return a.culprit ? a : b.culprit ? b : arithmetic(term, a.value, b.value);
}

Outcome run(const Expression& expression, const Lookup& lookup) {
  std::vector<Outcome> stack;
  for (const Term& term : expression) {
    if (term.op == Operator::Number) {
      stack.push_back({term.number});
    } else if (term.op == Operator::Name || term.op == Operator::Count) {
      const Value value = lookup(term.name);
      stack.push_back(value ? Outcome{*value} : Outcome{0, &term});
    } else if (term.op == Operator::Negate || term.op == Operator::Not) {
      int64_t& value = stack.back().value;
      value = term.op == Operator::Negate ? -value : value == 0;
    } else {
      const Outcome right = stack.back();
      stack.pop_back();
      stack.back() = combine(term, stack.back(), right);
    }
  }
  if (stack.back().fault) throw InputError{stack.back().fault, stack.back().culprit->span};
  return stack.back();
}

}  // namespace

Value evaluate(const Expression& expression, const Lookup& lookup) {
  if (expression.empty()) return {};
  const Outcome outcome = run(expression, lookup);
  return outcome.culprit ? Value{} : outcome.value;
}

bool isTrue(const Expression& condition, const Lookup& lookup, const Names& names) {
  const Outcome outcome = run(condition, lookup);
  if (!outcome.culprit) return outcome.value != 0;
  const std::string& name = names(outcome.culprit->name);
  throw InputError{"This condition needs the value of " + name +
                       ", which is unknown. Give it one with a line such as " + "“init " + name +
                       " = 0”, and give a value to each write of it.",
                   outcome.culprit->span};
}

}  // namespace serialab
