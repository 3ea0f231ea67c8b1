#pragma once

#include "report/words.hpp"

namespace serialab::report {

/// Evidence in words.
struct Explanation {
  std::string reason;
  std::vector<Sentence> proof;
  std::vector<StepId> steps;
  std::vector<TxnId> cycle;
};

Explanation explain(const Words& words, Property property, const Refutation& refutation);
Explanation explain(const Words& words, const BadRead& bad);
/// `placed` says that the missing commits, if any, have been given places.
Explanation explain(const Words& words, Property property, const Obstacle& obstacle, bool placed);

/// Why one moment precedes another, as a clause.
std::string because(const Words& words, const Precedence& fact);

}  // namespace serialab::report
