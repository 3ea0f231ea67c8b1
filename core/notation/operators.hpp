#pragma once

#include <string_view>

#include "program/expression.hpp"

namespace serialab::notation {

enum class Precedence : uint8_t { Or, And, Not, Comparison, Sum, Product, Sign, Operand };

struct BinaryOperator {
  std::string_view spelling;
  Operator op;
  Precedence precedence;
};

/// The plain spelling of each comes first, and a spelling comes before those that it starts with.
inline constexpr BinaryOperator binaryOperators[] = {
    {"or", Operator::Or, Precedence::Or},
    {"||", Operator::Or, Precedence::Or},
    {"and", Operator::And, Precedence::And},
    {"&&", Operator::And, Precedence::And},
    {"==", Operator::Equal, Precedence::Comparison},
    {"=", Operator::Equal, Precedence::Comparison},
    {"!=", Operator::NotEqual, Precedence::Comparison},
    {"<>", Operator::NotEqual, Precedence::Comparison},
    {"<=", Operator::LessOrEqual, Precedence::Comparison},
    {"<", Operator::Less, Precedence::Comparison},
    {">=", Operator::GreaterOrEqual, Precedence::Comparison},
    {">", Operator::Greater, Precedence::Comparison},
    {"+", Operator::Add, Precedence::Sum},
    {"-", Operator::Subtract, Precedence::Sum},
    {"*", Operator::Multiply, Precedence::Product},
    {"/", Operator::Divide, Precedence::Product},
};

}  // namespace serialab::notation
