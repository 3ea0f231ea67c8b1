#include "explore/exercises.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "explore/likeness.hpp"
#include "explore/random_schedules.hpp"

namespace serialab::explore {
namespace {

/// After so many draws in vain, or so many finds in a row that are like earlier ones, larger schedules are drawn too.
constexpr uint32_t drawsPerWidth = 1500;
constexpr uint32_t repeatsPerWidth = 12;
/// After so many repeats at the full width, there is taken to be nothing new.
constexpr uint32_t repeatsUntilDry = 2000;
/// An answer that has not come up in so many draws is given up. A rare combination of answers is given up sooner.
constexpr uint32_t drawsForAnAnswer = 60'000;
constexpr uint32_t drawsForACombination = 3000;
/// A size is kept for so many draws. If each had its own, the small exercises would mostly have one answer.
constexpr uint32_t drawsPerSize = 400;
/// So many more draws may be spent on finding transactions for an answer that the sheet does not yet have too often.
constexpr uint32_t drawsForVariety = 200;
/// The draws for which an exercise that takes no thought is passed over.
constexpr uint32_t drawsForInterest = 800;
/// Among so many exercises, one answer to a question is no accident.
constexpr uint32_t enoughToVary = 5;
/// A smaller sheet is held against further schedules: so many, or at least the second number within so many draws.
constexpr uint32_t schedulesToVary = 300;
constexpr uint32_t fewestToVary = 30;
constexpr uint32_t drawsToVary = 3000;

/// The answers of yes or no that an exercise has.
using Pattern = std::vector<bool>;

struct Find {
  PlainSchedule steps;
  Pattern pattern;
  std::vector<ExerciseAnswer> answers;
};

/// Whether the transactions take their reads and writes one after another, with at most one interruption.
bool isNearlySerial(const PlainSchedule& schedule, uint32_t txns) {
  uint32_t turns = 0;
  for (uint32_t last = none; const PlainStep& step : schedule) {
    if (step.kind < StatementKind::Commit) turns += std::exchange(last, step.txn) != step.txn ? 1 : 0;
  }
  return turns <= txns + (txns > 2 ? 1 : 0);
}

class ExerciseSearch {
 public:
  ExerciseSearch(const Requirements& required, const SheetOrder& order, Work& work, Exercises& result)
      : required_(required),
        order_(order),
        work_(work),
        result_(result),
        random_(order.seed),
        schedules_(required, random_) {
    for (const Task& task : required.tasks()) {
      if (task.question) questions_.push_back(*task.question);
    }
    tallies_.resize(questions_.size());
    met_.resize(questions_.size());
    guessable_.resize(questions_.size());
  }

  void run() {
    const std::vector<Pattern> patterns = patternsThatOccur();
    std::vector<size_t> dealt;
    for (uint32_t variant = 0; variant < order_.variants && !patterns.empty(); ++variant)
      deal(order_.count, patterns.size(), dealt);
    std::vector<Find> finds;
    std::vector<bool> isGivenUp(patterns.size());
    for (size_t wanted : dealt) {
      // The last quarter of the budget is for having enough exercises at all.
      const bool insists = patterns.size() > 1 && !isGivenUp[wanted] && work_.spent() < work_.units() / 4 * 3;
      std::optional<Find> find = insists ? next(&patterns[wanted]) : std::nullopt;
      isGivenUp[wanted] = !find;
      if (insists) spentAtLastFind_ = work_.spent();
      if (!find) find = next(nullptr);
      if (!find) break;
      result_.isLopsided |= find->pattern != patterns[wanted];
      take(*find);
      finds.push_back(std::move(*find));
      work_.advance(1.0 / static_cast<double>(dealt.size()));
    }
    result_.found = finds.size();
    handOut(std::move(finds), order_.count);
    for (size_t at = 0; at < questions_.size(); ++at) {
      if (tallies_[at].size() == 1 && (takenCount_ >= enoughToVary || neverVaries(at)))
        result_.foregone.push_back(questions_[at]);
    }
  }

 private:
  bool goesOn() const { return !work_.stopped() && work_.spent() - spentAtLastFind_ <= order_.patience; }

  bool neverVaries(size_t question) {
    for (uint32_t draws = 0;
         draws < drawsToVary && met_[question].size() == 1 && fitting_ < schedulesToVary && goesOn(); ++draws) {
      Examiner examiner(drawn_);
      draw(schedules_.drawSize(), examiner);
    }
    return met_[question].size() == 1 && fitting_ >= fewestToVary;
  }

  /// Draws the schedule that the examiner is for. False if it is no good or fails a demand.
  ///
  /// On a large sheet most draws are dropped whatever their answers, so those are worked out only when they are needed.
  /// The work is counted here as if they all were, up to the first that is missing.
  bool draw(ExerciseSize size, Examiner& examiner) {
    schedules_.draw(size, drawn_);
    work_.spend(4 + drawn_.size());
    if (drawn_.empty()) return false;
    ++result_.tried;
    ExerciseSize& largest = result_.largest;
    largest = {std::max(largest.txns, size.txns), std::max<uint32_t>(largest.items, std::popcount(itemsIn(drawn_))),
               std::max(largest.steps, size.steps)};
    for (const auto& [about, wanted] : required_.demands) {
      work_.spend(about.cost(drawn_.size()));
      if (examiner.answer(about) != ExerciseAnswer{wanted}) return false;
    }
    for (const ExerciseQuestion& question : questions_) {
      work_.spend(question.cost(drawn_.size()));
      if (&question != &questions_.back() && !question.isAlwaysAnswered() && !examiner.answer(question)) return false;
    }
    watchVariety(examiner);
    return true;
  }

  /// Keeps what `neverVaries` goes by, for as long as that may be asked.
  void watchVariety(Examiner& examiner) {
    const auto hasVaried = [](const std::set<ExerciseAnswer>& met) { return met.size() > 1; };
    if (takenCount_ >= enoughToVary || std::ranges::all_of(met_, hasVaried) || !fits(examiner, nullptr)) return;
    ++fitting_;
    for (size_t at = 0; at < questions_.size(); ++at) {
      if (!hasVaried(met_[at])) met_[at].insert(*examiner.answer(questions_[at]));
    }
  }

  /// Whether what was drawn has an answer to each question, and the pattern if there is one.
  bool fits(Examiner& examiner, const Pattern* pattern) const {
    for (size_t place = 0; const ExerciseQuestion& question : questions_) {
      const bool isDealt = pattern != nullptr && question.isYesOrNo();
      if (!isDealt && question.isAlwaysAnswered()) continue;
      const std::optional<ExerciseAnswer> answer = examiner.answer(question);
      if (!answer || (isDealt && answer->yes != (*pattern)[place++])) return false;
    }
    return true;
  }

  /// What was drawn, if it has an answer to each question.
  std::optional<Find> answered(Examiner& examiner) const {
    Find find;
    for (const ExerciseQuestion& question : questions_) {
      std::optional<ExerciseAnswer> answer = examiner.answer(question);
      if (!answer) return std::nullopt;
      if (question.isYesOrNo()) find.pattern.push_back(answer->yes);
      find.answers.push_back(std::move(*answer));
    }
    find.steps = drawn_;
    return find;
  }

  /// A trial run. It leaves the range of sizes as wide as the last of the patterns needed it.
  std::vector<Pattern> patternsThatOccur() {
    const auto asked = static_cast<size_t>(std::ranges::count_if(questions_, &ExerciseQuestion::isYesOrNo));
    if (asked == 0) return {{}};
    std::vector<Pattern> patterns;
    const auto varies = [&](size_t question) {
      return std::ranges::any_of(patterns,
                                 [&](const Pattern& each) { return each[question] != patterns[0][question]; });
    };
    uint32_t width = 0;
    size_t varying = 0;
    for (uint32_t inVain = 1; goesOn(); ++inVain) {
      const bool hasAll = asked < 16 && patterns.size() == 1U << asked;
      const bool isLate = inVain > drawsForAnAnswer || work_.spent() > order_.patience / 2;
      if (hasAll || (varying == asked && inVain >= drawsForACombination) || (isLate && !patterns.empty())) break;
      if (inVain % drawsPerWidth == 0 && varying < asked) schedules_.widen();
      Examiner examiner(drawn_);
      const std::optional<Find> find = draw(schedules_.drawSize(), examiner) ? answered(examiner) : std::nullopt;
      if (!find || std::ranges::count(patterns, find->pattern) > 0) continue;
      patterns.push_back(find->pattern);
      while (varying < asked && varies(varying)) ++varying;
      width = schedules_.width();
      inVain = 0;
    }
    schedules_.setLeastWidth(width);
    return patterns;
  }

  /// Equal shares, of which up to a fifth of the sheet is left to chance. With exact ones, the last answer could be
  /// worked out from the others.
  void deal(uint32_t count, size_t patterns, std::vector<size_t>& dealt) {
    const uint32_t byChance = std::min(count - std::min<uint32_t>(count, patterns), std::max(2U, count / 5));
    std::vector<size_t> places(patterns);
    std::iota(places.begin(), places.end(), 0);
    random_.shuffle(places);
    places.resize(count);
    for (size_t at = patterns; at < count; ++at) places[at] = places[at - patterns];
    for (size_t at = count - byChance; at < count; ++at) places[at] = random_.below(patterns);
    random_.shuffle(places);
    dealt.insert(dealt.end(), places.begin(), places.end());
  }

  bool isGuessable(const Find& find, size_t question) const {
    return questions_[question].isOfVersions() && find.answers[question].yes;
  }

  /// By how many exercises the answers of this one are more common than they should be.
  uint32_t staleness(const Find& find) const {
    uint32_t sum = 0;
    for (size_t at = 0; at < questions_.size(); ++at) {
      // To name the last write should be right for about one read in three.
      if (isGuessable(find, at) && 3 * guessable_[at] >= takenCount_) sum += takenCount_ / 4 + 1;
      const auto tally = tallies_[at].find(find.answers[at]);
      if (questions_[at].isYesOrNo() || tally == tallies_[at].end()) continue;
      sum += tally->second - std::min(tally->second, takenCount_ / 4 + 1);
    }
    return sum;
  }

  /// One that is like none that was taken, with that pattern if there is one.
  std::optional<Find> next(const Pattern* pattern) {
    std::optional<Find> best;
    ExerciseSize size;
    uint32_t repeats = 0;
    for (uint32_t draws = 0, last = pattern ? drawsForAnAnswer : none; draws < last && goesOn(); ++draws) {
      if (draws % drawsPerWidth == drawsPerWidth - 1 && !best) schedules_.widen();
      if (draws % drawsPerSize == 0) size = schedules_.drawSize();
      Examiner examiner(drawn_);
      if (!draw(size, examiner) || (draws < drawsForInterest && isNearlySerial(drawn_, size.txns))) continue;
      if ((best && taken_.hasOneLike(drawn_)) || (!best && !fits(examiner, pattern))) continue;
      if (!best && taken_.hasOneLike(drawn_)) {
        if (++repeats % repeatsPerWidth != 0) continue;
        if (repeats > 3 * repeatsPerWidth && !schedules_.widen() && repeats > repeatsUntilDry) {
          result_.ranDry = pattern == nullptr;
          break;
        }
        size = schedules_.drawSize();
        continue;
      }
      std::optional<Find> find = answered(examiner);
      if (!find || (pattern && find->pattern != *pattern) || (best && staleness(*find) >= staleness(*best))) continue;
      if (!best) last = draws + drawsForVariety;
      best = std::move(find);
      if (staleness(*best) == 0) break;
    }
    return best;
  }

  void take(const Find& find) {
    taken_.add(find.steps);
    schedules_.narrowAfter(find.steps);
    ++takenCount_;
    spentAtLastFind_ = work_.spent();
    for (size_t at = 0; at < questions_.size(); ++at) {
      ++tallies_[at][find.answers[at]];
      guessable_[at] += isGuessable(find, at) ? 1 : 0;
    }
  }

  /// Each variant keeps the patterns that it was dealt. Later finds are larger, so those are first spread over all.
  void handOut(std::vector<Find> finds, uint32_t count) {
    std::map<Pattern, std::vector<Exercise>> piles;
    for (Find& find : finds) piles[find.pattern].push_back({plainProgram(find.steps), std::move(find.answers)});
    for (auto& [pattern, pile] : piles) random_.shuffle(pile);
    const size_t kept = finds.size() < count ? finds.size() : finds.size() / count * count;
    for (size_t at = 0; at < kept; ++at) {
      if (at % count == 0) result_.variants.emplace_back();
      std::vector<Exercise>& pile = piles[finds[at].pattern];
      result_.variants.back().push_back(std::move(pile.back()));
      pile.pop_back();
    }
    for (std::vector<Exercise>& variant : result_.variants) random_.shuffle(variant);
  }

  const Requirements& required_;
  SheetOrder order_;
  Work& work_;
  uint64_t spentAtLastFind_ = 0;
  Exercises& result_;
  Random random_;
  RandomSchedules schedules_;
  std::vector<ExerciseQuestion> questions_;
  PlainSchedule drawn_;
  Taken taken_;
  uint32_t takenCount_ = 0;
  uint32_t fitting_ = 0;  ///< How many schedules have met the demands, taken or not.
  // For each question:
  std::vector<std::map<ExerciseAnswer, uint32_t>> tallies_;
  std::vector<uint32_t> guessable_;
  std::vector<std::set<ExerciseAnswer>> met_;  ///< The first two answers of those schedules.
};

}  // namespace

Exercises findExercises(const Requirements& required, const SheetOrder& order, Work& work) {
  Exercises found;
  ExerciseSearch(required, order, work, found).run();
  return found;
}

}  // namespace serialab::explore
