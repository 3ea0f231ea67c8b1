#pragma once

#include "import/log.hpp"
#include "report/results/check.hpp"

namespace serialab::report {

/// A step of a recorded history as its file has it, on one line. A long one loses what matters least.
result::QuotedTransaction::Quotation quoteStep(const import::Text& file, const import::Log& log, StepId id);

}  // namespace serialab::report
