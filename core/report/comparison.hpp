#pragma once

#include "report/words.hpp"

namespace serialab::report {

struct LabelledSchedule {
  std::string label;
  const Words& words;
};

Json comparisonJson(const LabelledSchedule& first, const LabelledSchedule& second);

}  // namespace serialab::report
