// Depth first, as checkers of linearizability go (Wing and Gong, 1993; Lowe, 2017), but along any arcs. A read asks for
// a value and not for a source, so what can follow depends only on which nodes are placed and what each item holds:
//
//     w(1) w(2) r(2) w(3)      two ways to one state, which is searched once
//     w(2) r(2) w(1) w(3)
//
// A node that only reads is placed as soon as it can be. Of the writers, those that serve the most urgent node go
// first, and a spare one is kept until its value is asked for.
#include "order/by_values.hpp"

#include <ankerl/unordered_dense.h>

#include "graph/orders.hpp"
#include "order/inference.hpp"
#include "order/prefix.hpp"

namespace serialab::order {
namespace {

/// By how soon something has to follow. Of those that nothing has to follow, the ones that read are harder to place.
std::vector<Node> byUrgency(const Index& index, const graph::Digraph& forced, const Solution& likely) {
  const std::vector<uint32_t> rank = graph::ranksOf(likely);
  return sortedBy(likely, [&](Node node) {
    uint32_t due = index.readsBy[node].empty() && index.openReadsBy[node].empty() ? none : none - 1;
    for (auto [next, arc] : forced.out(node)) due = std::min(due, rank[next]);
    return due;
  });
}

class ValueSearch {
 public:
  ValueSearch(const Problem& problem, const Index& index, const graph::Digraph& forced, const Solution& likely,
              Budget& budget)
      : problem_(problem),
        index_(index),
        budget_(budget),
        prefix_(problem, index, forced, byUrgency(index, forced, likely)),
        askedAt_(problem.sourceSets.size()),
        nextSource_(problem.sourceSets.size()) {}

  std::variant<Solution, Node> run(bool leaps) {
    while (true) {
      while (placeReaders() && !budget_.exhausted()) continue;
      if (placed() == problem_.nodeCount()) return prefix_.order();
      if (placed() >= record_.length && !inSight_.empty())
        record_ = {placed() + 1, inSight_.front(), budget_.left(), budget_.left()};
      if (!budget_.spend(workPerState) || record_.budget - budget_.left() > tuning.patienceByValues.at(record_.length))
        return record_.urgent;

      forks_.push_back({placed(), choices_.size()});
      if (isNew()) listChoices();
      if (leaps && record_.budgetAtLeap - budget_.left() > tuning.workPerLeap.at(record_.leap)) leapBack();
      while (!forks_.empty() && choices_.size() == forks_.back().firstChoice) forks_.pop_back();
      if (forks_.empty()) return record_.urgent;
      while (placed() > forks_.back().placed) prefix_.takeBack();
      prefix_.place(choices_.back());
      choices_.pop_back();
    }
  }

 private:
  static constexpr uint64_t workPerState = 128;
  static constexpr uint64_t workPerLook = 4;

  struct Fork {
    size_t placed;
    size_t firstChoice;  ///< Those that are yet to be tried lie from here on, the best last.
  };
  /// The furthest that the search has got, and what it has done since.
  struct Record {
    size_t length;  ///< Of an order that would break it.
    Node urgent;
    uint64_t budget;
    uint64_t budgetAtLeap;
    uint32_t leaps = 0;
    size_t leap = 0;  ///< The length of the last, in nodes.
  };

  size_t placed() const { return prefix_.order().size(); }

  /// Looks at the ready nodes, up to so many writers that can be placed. False if no reader can.
  bool placeReaders() {
    const size_t before = placed();
    inSight_.clear();
    placeable_.clear();
    const size_t words = prefix_.forEachReady([&](Node node) {
      const bool canPlace = prefix_.canPlace(node);
      if (canPlace && index_.writesBy[node].empty()) {
        prefix_.place(node);
      } else {
        inSight_.push_back(node);
        if (canPlace) placeable_.push_back(node);
      }
      return placeable_.size() < tuning.writersInSight;
    });
    budget_.spend(words + workPerLook * (inSight_.size() + 8 * (placed() - before)));
    return placed() > before;
  }

  /// Which spare writers are used would make too many states, so to have used more of them is taken as nothing new.
  bool isNew() {
    const auto [entry, isFirst] = visited_.try_emplace(prefix_.hash() + inSight_.front(), prefix_.sparesUsed());
    if (!isFirst && entry->second <= prefix_.sparesUsed()) return false;
    entry->second = prefix_.sparesUsed();
    return true;
  }

  void forEachLackedValue(Node node, auto visit) const {
    for (uint32_t read : index_.openReadsBy[node]) {
      if (!prefix_.isSatisfied(problem_.openReads[read])) visit(problem_.openReads[read].sourceSet);
    }
  }

  void ask(Node node) {
    forEachLackedValue(node, [&](uint32_t value) { askedAt_[value] = clock_; });
  }

  bool isAskedFor(Node node) const {
    return std::ranges::any_of(index_.writesBy[node], [&](uint32_t write) {
      return std::ranges::any_of(prefix_.valuesOf(write), [&](uint32_t value) { return askedAt_[value] == clock_; });
    });
  }

  /// The writers in sight may all have values that nobody wants. This goes round those of a value until one can go.
  void lookFurther(uint32_t value) {
    const std::vector<Node>& sources = problem_.sourceSets[value];
    for (size_t left = sources.size(); left > 0 && budget_.spend(1); --left) {
      const Node source = sources[++nextSource_[value] % sources.size()];
      if (source != initial && prefix_.isReady(source) && prefix_.canPlace(source)) return placeable_.push_back(source);
    }
  }

  /// Makes choices of the placeable writers that suit. Of the spare ones with the same effect, one is enough.
  void offer(auto suits) {
    std::erase_if(placeable_, [&](Node node) {
      if (!suits(node)) return false;
      if (prefix_.isSpare(node)) {
        if (std::ranges::count(spareEffects_, prefix_.effectOf(node)) > 0) return true;
        spareEffects_.push_back(prefix_.effectOf(node));
      }
      choices_.push_back(node);
      return true;
    });
  }

  void listChoices() {
    const size_t first = choices_.size();
    const Node urgent = inSight_.front();
    const auto isWanted = [&](Node node) { return isAskedFor(node); };
    spareEffects_.clear();
    ++clock_;
    ask(urgent);
    if (placeable_.size() == tuning.writersInSight && std::ranges::none_of(placeable_, isWanted))
      forEachLackedValue(urgent, [&](uint32_t value) { lookFurther(value); });
    offer([&](Node node) { return node == urgent || (!prefix_.isSpare(node) && isAskedFor(node)); });
    offer([&](Node node) { return !prefix_.isSpare(node); });
    offer(isWanted);
    for (Node node : inSight_) {
      if (!prefix_.isSpare(node) || isAskedFor(node)) ask(node);
    }
    offer(isWanted);
    if (choices_.size() == first && prefix_.isSpare(urgent)) offer([](Node) { return true; });
    choices_.resize(std::min<size_t>(choices_.size(), first + tuning.mostChoicesByValues));
    std::reverse(choices_.begin() + first, choices_.end());
  }

  /// Gives up the latest forks. The lengths go 1, 2, 1, 4, 1, 2, 1, 8, so each gets about the same share of the work.
  void leapBack() {
    record_.leap = size_t{tuning.shortestLeap} << std::countr_zero(++record_.leaps);
    record_.budgetAtLeap = budget_.left();
    for (; forks_.size() > 1 && forks_.back().placed + record_.leap > record_.length; forks_.pop_back())
      choices_.resize(forks_.back().firstChoice);
  }

  const Problem& problem_;
  const Index& index_;
  Budget& budget_;
  Prefix prefix_;
  Record record_{0, graph::noNode, budget_.left(), budget_.left()};
  std::vector<Fork> forks_;
  std::vector<Node> choices_;
  /// The fewest spare writers with which each state has been reached.
  ankerl::unordered_dense::map<uint64_t, uint32_t> visited_;

  std::vector<Node> inSight_;  ///< The ready nodes that were looked at, by urgency.
  std::vector<Node> placeable_;
  std::vector<uint64_t> spareEffects_;
  uint32_t clock_ = 0;
  std::vector<uint32_t> askedAt_;     ///< By value.
  std::vector<uint32_t> nextSource_;  ///< By value.
};

}  // namespace

std::variant<Solution, Node> searchByValues(const Problem& problem, bool leaps, Budget& budget,
                                            Statistics& statistics) {
  const Index index(problem);
  const graph::Digraph forced = Inference(problem, index).graph();
  const std::optional<Solution> likely = graph::topologicalOrder(forced, problem.priority);
  if (!likely) return graph::noNode;
  const uint64_t units = std::min(budget.left(), tuning.workByValues.at(problem.size()));
  Budget part(units);
  std::variant<Solution, Node> outcome = ValueSearch(problem, index, forced, *likely, part).run(leaps);
  budget.spend(units - part.left());
  ++statistics.boundedWidth.runs;
  statistics.boundedWidth.work += units - part.left();
  if ([[maybe_unused]] const auto* solution = std::get_if<Solution>(&outcome)) {
    assert(graph::isTopological(forced, *solution) && replay(problem, index, *solution).faults() == 0);
    ++statistics.searches;
    ++statistics.boundedWidth.decided;
  }
  return outcome;
}

}  // namespace serialab::order
