// From the strongest level down. An order settles every weaker level, and a core often does, at next to no cost.
#include "check/audit.hpp"

#include <algorithm>

#include "check/levels.hpp"
#include "check/sources.hpp"

namespace serialab::check {
namespace {

using enum Property;

/// Whether the first level is so much easier to show than the second that it is worth trying for the second's sake.
bool isShortcut(const History& history, Property stronger, Property level) {
  if (stronger <= level || stronger < Prefix) return false;
  if (stronger == StrictSerializable) return hasOpenReads(history);
  return level >= Prefix ? stronger == Serializable : hasOpenReads(history);
}

bool weakenCore(Core& core, Property level) {
  const Schedule schedule(core.excerpt.history, {});
  Budget budget(schedule.budget().left() / 16);
  Finding finding = judgeLevel(schedule, level, budget);
  if (finding.verdict != Verdict::Violated) return false;
  core.level = level;
  core.finding = std::move(finding);
  return true;
}

}  // namespace

Finding judgeLevel(const Schedule& recorded, Property level, Budget& budget) {
  if (level == StrictSerializable && !recorded.history.recording->timed) return {Verdict::NotApplicable};
  if (level < Prefix) return weakLevel(recorded, level, budget);
  return strongLevel(recorded, recorded.survivors, level, recorded.arrivalPriority(), budget);
}

Audit audit(const Schedule& recorded, std::span<const Property> wanted, const Progress& progress) {
  Audit result;
  std::optional<Finding> order;
  for (uint32_t i = indexOf(StrictSerializable); i >= indexOf(ReadCommitted); --i) {
    const auto level = static_cast<Property>(i);
    const bool isWanted = std::ranges::count(wanted, level) > 0;
    const auto needsIt = [&](Property other) { return isLevel(other) && isShortcut(recorded.history, level, other); };
    if (order && isWanted) result.findings.at(i) = order;
    if (order || (!isWanted && std::ranges::none_of(wanted, needsIt))) continue;
    if (result.core && weakenCore(*result.core, level)) continue;

    if (progress && !progress((propertyCount - i) / 8.0)) break;
    Budget budget(recorded.budget().left() / (isWanted ? 1 : 8));
    Finding finding = judgeLevel(recorded, level, budget);
    if (finding.verdict == Verdict::Holds) (order = finding)->basis = level;
    if (finding.verdict == Verdict::Violated && (isWanted || !std::holds_alternative<Exhausted>(finding.evidence))) {
      result.core = shrink(recorded.history, level, finding);
    }
    if (isWanted) result.findings.at(i) = std::move(finding);
  }

  bool needsCore = false;
  for (Property level : wanted) {
    std::optional<Finding>& finding = result.findings.at(indexOf(level));
    if (!finding) finding = {isLevel(level) ? Verdict::Unknown : Verdict::NotApplicable};
    if (!result.core || level < result.core->level || finding->verdict == Verdict::NotApplicable) continue;
    finding = result.core->finding;
    if (level != result.core->level) finding->basis = result.core->level;
    needsCore = true;
  }
  if (!needsCore) result.core.reset();
  return result;
}

}  // namespace serialab::check
