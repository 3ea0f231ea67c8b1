// A violating core shows that the history has gone wrong by the time its last reader commits. So ask again without the
// reads that commit from then on, until what is left holds.
#include "analysis/earliest.hpp"

#include "analysis/cores.hpp"
#include "order/tuning.hpp"

namespace serialab::analysis {
namespace {

/// For each question. The verdicts are known by now, so this is worth about what a history that holds would take.
constexpr order::Linear workPerQuestion{10'000'000, 2000};

/// The place of a transaction's commit among the steps, or `none`.
uint32_t commitTime(const check::Schedule& recorded, TxnId txn) {
  const StepId last = recorded.stepsBy[txn].back();
  return recorded[last].kind == StepKind::Commit ? indexOf(last) : none;
}

uint32_t lastReadersCommit(const check::Schedule& recorded, const ViolatingCore& core) {
  std::optional<uint32_t> last;
  for (StepId id : core.excerpt.origin) {
    const uint32_t time = recorded[id].isRead() ? commitTime(recorded, recorded[id].txn) : none;
    if (time != none) last = std::max(last.value_or(0), time);
  }
  return last.value_or(none);
}

/// Every write stays, since a read may have no source but a later one.
RecordedLevels judgeBefore(const check::Schedule& recorded, uint32_t time) {
  IdVector<StepId, uint8_t> isChosen;
  for (StepId id : recorded.steps()) {
    const uint32_t commit = commitTime(recorded, recorded[id].txn);
    isChosen.push_back(!recorded[id].isRead() || (commit == none ? indexOf(id) : commit) < time ? 1 : 0);
  }
  const Excerpt prefix = excerptOf(recorded.history, std::move(isChosen));
  const uint64_t work = std::min(recorded.budget().left(), workPerQuestion.at(prefix.origin.size()));
  const check::Schedule schedule(prefix.history, {}, {work, recorded.effort.statistics, true});
  RecordedLevels levels = settleLevels(schedule, std::array{Property::StrictSerializable});
  for (ViolatingCore& core : levels.cores) core.excerpt.liftFrom(prefix);
  return levels;
}

}  // namespace

std::optional<EarliestFault> earliestFault(const check::Schedule& recorded, std::span<const ViolatingCore> known) {
  uint32_t faultAt = none;
  for (const ViolatingCore& core : known) faultAt = std::min(faultAt, lastReadersCommit(recorded, core));
  if (faultAt == none) return std::nullopt;
  std::optional<ViolatingCore> earlier;
  // Most cores are the earliest already. Every other question halves the range, in case very many are not.
  for (uint32_t soundBefore = 0, round = 0; soundBefore < faultAt; ++round) {
    const uint32_t time = round < 2 || round % 2 == 1 ? faultAt : (soundBefore + faultAt + 1) / 2;
    RecordedLevels levels = judgeBefore(recorded, time);
    if (!levels.orders.empty()) {
      soundBefore = time;
      continue;
    }
    if (levels.cores.empty() || !isSmallEnoughToShow(levels.cores.front().excerpt.history)) return std::nullopt;
    earlier = std::move(levels.cores.front());
    faultAt = lastReadersCommit(recorded, *earlier);
    if (faultAt >= time) return std::nullopt;
  }
  return EarliestFault{recorded[StepId{faultAt}].txn, std::move(earlier)};
}

}  // namespace serialab::analysis
