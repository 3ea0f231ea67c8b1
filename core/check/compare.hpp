#pragma once

#include "check/schedule.hpp"

namespace serialab::check {

/// The first thing that tells two schedules apart. `a` and `b` are steps of the first, `c` and `d` of the second.
struct Difference {
  enum class Kind : uint8_t {
    None,
    Multiversion,  ///< Conflicts say nothing about such a schedule.
    Steps,         ///< A transaction does `a` in one and `c` in the other; either may be noStep.
    Conflict,      ///< `a` precedes `b` only in the first.
    Source,        ///< The read `a` sees `b`, and its twin `c` sees `d`.
    FinalWrite,    ///< `a` is an item's final write in one, and `c` in the other.
  };
  Kind kind = Kind::None;
  StepId a = noStep;
  StepId b = noStep;
  StepId c = noStep;
  StepId d = noStep;
};

struct Comparison {
  Difference conflict;
  Difference view;
  Difference finalState;
};

/// Transactions are matched by number and items by name.
Comparison compare(const Schedule& first, const Schedule& second);

}  // namespace serialab::check
