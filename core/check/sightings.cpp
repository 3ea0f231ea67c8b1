#include "check/sightings.hpp"

namespace serialab::check {

Sightings::Sightings(const Schedule& schedule) : schedule_(schedule) {
  for (StepId id : schedule.steps()) {
    const Step& step = schedule[id];
    if (schedule.isLastWrite(id)) lastWrites_.emplace(pairKey(step.txn, step.item), id);
    if (step.isRead()) firstReads_.emplace(pairKey(step.txn, step.item), id);
  }
}

}  // namespace serialab::check
