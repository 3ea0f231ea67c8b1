#pragma once

#include <span>

#include "program/program.hpp"

namespace serialab::explore {

/// A read, write, commit or abort, with no value or guard.
struct PlainStep {
  uint32_t txn;
  StatementKind kind;
  uint32_t item = 0;
};

/// The schedule as a program. Its transactions are T1, T2… and its items x, y, z…, in order of first appearance.
Program plainProgram(std::span<const PlainStep> schedule);

}  // namespace serialab::explore
