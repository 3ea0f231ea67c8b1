#pragma once

#include "explore/outcomes.hpp"
#include "report/json.hpp"

namespace serialab::report {

/// An `ExploreReport`, without `levels`.
Json explorationJson(const explore::Transactions& transactions, const protocol::Setup& setup,
                     const explore::Question& question, const explore::Exploration& found, bool cancelled);

/// An `EngineLevels`, from the reports on the engine's levels, the weakest first.
Json levelsJson(const std::vector<protocol::Setup>& levels, const explore::Question& question,
                std::vector<Json> reports);

}  // namespace serialab::report
