#pragma once

#include "model/history.hpp"
#include "model/property.hpp"

namespace serialab::check {

/// A schedule has no lists. Its appends are writes, and to hold them to their order each can read the one before.
enum class Appends : uint8_t { Blind, ReadFirst };

/// A small recorded history as an ordinary one, whose steps are in an order in which they may have happened: as far as
/// can be, reads follow their sources, appends follow their list, and real time is kept if the level asks for it.
History retell(const History& recorded, Property level, Appends appends);

}  // namespace serialab::check
