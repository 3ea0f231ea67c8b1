#pragma once

#include "program/program.hpp"

namespace serialab {

/// A history with the values that it read and wrote.
struct Execution {
  History history;
  IdVector<StepId, Value> values;
};

/// Runs the statements in the order written, with nothing to stop them. A read sees the version or value that it
/// states, or else the latest write not yet undone. Throws InputError.
Execution asWritten(const Program& program);

}  // namespace serialab
