// A round works out which nodes reach which, and then takes each item's writers as a few chains:
//
//     a1 → a2 → a3        a2 reaches a reader of b1's version, so a2 precedes b1, and so do a2's readers.
//          b1 → b2        That covers a1 and b2 too, so two chains are compared in one pass, as in a merge.
#include "order/inference.hpp"

#include <numeric>

#include "graph/orders.hpp"

namespace serialab::order {
namespace {

constexpr uint64_t workPerFact = 16;

std::vector<std::vector<Node>> suspectsIn(const Problem& problem, std::span<const Misread> misreads) {
  std::vector<std::vector<Node>> suspects;
  for (const auto [read, rival] : misreads.first(std::min<size_t>(misreads.size(), tuning.mostMisreadsTraced))) {
    suspects.push_back({rival});
    if (problem.reads[read].source != initial) suspects.push_back({problem.reads[read].source});
  }
  return suspects;
}

class Round {
 public:
  Round(const Problem& problem, const VersionIndex& versions, const graph::Reachability& known,
        std::vector<ForcedArc>& facts)
      : problem_(problem),
        versions_(versions),
        known_(known),
        facts_(facts),
        mostFacts_(facts.size() + tuning.mostArcsPerRound.at(problem.size())),
        writeBy_(problem.nodeCount()) {}

  bool isFull() const { return facts_.size() > mostFacts_ || (hasCycle_ && facts_.size() > tuning.mostArcsPastCycle); }
  uint64_t takeWork() { return std::exchange(work_, 0); }

  void compare(uint32_t item, std::span<const WriterChains::Chain> chains) {
    for (uint32_t write : versions_.writesOf[item]) writeBy_[problem_.writes[write].writer] = write;
    for (const WriterChains::Chain& chain : chains) {
      follow(versions_.firstInitial + item, chain[0]);
      for (size_t i = 1; i < chain.size(); ++i) follow(writeBy_[chain[i - 1]], chain[i]);
      for (const WriterChains::Chain& other : chains) {
        if (&other != &chain && !isFull()) merge(other, chain);
      }
    }
  }

  void mend(Misread misread) {
    const auto [reader, item, source] = problem_.reads[misread.read];
    if (source == initial || known_.reaches(source, misread.rival)) {
      add({reader, misread.rival}, ForcedArc::Rule::ReaderFirst, misread.read);
    } else if (known_.reaches(misread.rival, reader)) {
      precede(misread.rival, misread.read);
    }
  }

 private:
  void add(Arc arc, ForcedArc::Rule rule, uint32_t read) {
    assert(arc.from != arc.to && !known_.reaches(arc.from, arc.to));
    assert(rule == ForcedArc::Rule::ReaderFirst ? arc.from == problem_.reads[read].reader
                                                : arc.to == problem_.reads[read].source);
    facts_.push_back({arc, rule, read});
    work_ += workPerFact;
    hasCycle_ = hasCycle_ || known_.reaches(arc.to, arc.from);
  }

  /// A read of the version by a node that the rival reaches, or `none`.
  uint32_t readAfter(Node rival, uint32_t version) {
    work_ += 2 + versions_.readsOf[version].size();
    for (uint32_t read : versions_.readsOf[version]) {
      if (known_.reaches(rival, problem_.reads[read].reader)) return read;
    }
    return none;
  }

  /// Puts each writer of the chain after the last rival that must precede it.
  void merge(WriterChains::Chain rivals, WriterChains::Chain chain) {
    size_t count = 0;
    for (Node writer : chain) {
      const size_t before = count;
      uint32_t cause = none;
      for (; count < rivals.size(); ++count) {
        if (known_.reaches(rivals[count], writer)) continue;
        const uint32_t read = readAfter(rivals[count], writeBy_[writer]);
        if (read == none) break;
        cause = read;
      }
      work_ += 1 + count - before;
      if (count == before) continue;
      const Node rival = rivals[count - 1];
      if (cause != none && known_.reaches(writer, rival)) {
        add({problem_.reads[cause].reader, rival}, ForcedArc::Rule::ReaderFirst, cause);
      } else {
        follow(writeBy_[rival], cause == none ? writer : precede(rival, cause));
      }
      if (count == rivals.size() || isFull()) return;
    }
  }

  /// The rival precedes the reader, so it precedes the source, and the source's source if that read the item too.
  /// Returns the earliest of these.
  Node precede(Node rival, uint32_t read) {
    while (true) {
      const Node source = problem_.reads[read].source;
      add({rival, source}, ForcedArc::Rule::RivalFirst, read);
      read = versions_.ownRead[versions_.seenBy[read]];
      if (read == none) return source;
      const Node earlier = problem_.reads[read].source;
      const bool isOpen = earlier != initial && earlier != rival && !known_.reaches(rival, earlier);
      if (!isOpen || known_.reaches(earlier, rival)) return source;
    }
  }

  /// The rival follows the version, so it follows the readers, and their readers if they write the item too.
  void follow(uint32_t version, Node rival) {
    while (version != none && !isFull()) {
      const std::span<const uint32_t> reads = versions_.readsOf[std::exchange(version, none)];
      work_ += 2 + reads.size();
      for (uint32_t read : reads) {
        const Node reader = problem_.reads[read].reader;
        if (reader == rival || known_.reaches(reader, rival)) continue;
        add({reader, rival}, ForcedArc::Rule::ReaderFirst, read);
        if (versions_.ownWrite[read] != none && !known_.reaches(rival, reader)) version = versions_.ownWrite[read];
      }
    }
  }

  const Problem& problem_;
  const VersionIndex& versions_;
  const graph::Reachability& known_;
  std::vector<ForcedArc>& facts_;
  uint64_t mostFacts_;
  std::vector<uint32_t> writeBy_;  ///< For the writers of the item at hand.
  uint64_t work_ = 0;
  bool hasCycle_ = false;
};

}  // namespace

Inference::Inference(const Problem& problem, const Index& index) : problem_(problem), index_(index) {
  facts_.reserve(problem.required.size() + problem.reads.size() * 3 / 2);
  for (uint32_t i = 0; i < problem.required.size(); ++i)
    facts_.push_back({problem.required[i], ForcedArc::Rule::Required, i});
  // A transaction often reads many items from one source.
  std::vector<Node> lastReader(problem.nodeCount(), initial);
  for (uint32_t i = 0; i < problem.reads.size(); ++i) {
    const Read& read = problem.reads[i];
    if (read.source == initial || std::exchange(lastReader[read.source], read.reader) == read.reader) continue;
    facts_.push_back({{read.source, read.reader}, ForcedArc::Rule::ReadsFrom, i});
  }
}

graph::Digraph Inference::withFacts(std::span<const Arc> first, size_t from) const {
  std::vector<Arc> arcs(first.size() + facts_.size() - from);
  std::ranges::transform(std::span(facts_).subspan(from), std::ranges::copy(first, arcs.begin()).out, &ForcedArc::arc);
  return {problem_.nodeCount(), std::move(arcs)};
}

const VersionIndex& Inference::versions() {
  if (!versions_) versions_.emplace(problem_);
  return *versions_;
}

void Inference::keepFirst(size_t count) {
  assert(count <= facts_.size());
  facts_.resize(count);
  reduction_.clear();
  reducedFacts_ = 0;
}

Saturation Inference::saturate(Budget& budget, uint64_t few) {
  const uint64_t mostFacts = tuning.mostArcs.at(problem_.size());
  uint32_t idleRounds = 0;
  size_t fewestFaults = SIZE_MAX;
  for (bool isLast = false;;) {
    const graph::Digraph known = skeleton();
    std::optional<Solution> order = graph::topologicalOrder(known, problem_.priority);
    if (!order) return {Saturation::Kind::Cyclic};
    const Replay faults = replay(problem_, index_, *order);
    if (faults.faults() == 0) return {Saturation::Kind::Solved, std::move(*order)};

    if (!isLast && (reducedFacts_ == 0 || faults.faults() > few / 2)) {
      const size_t before = facts_.size();
      const bool mayGoOn =
          budget.spend(4 * (known.size() + known.arcs().size()) + problem_.size()) && before < mostFacts;
      if (!mayGoOn || !deriveRound(known, *order, faults, budget)) return {Saturation::Kind::OutOfBudget};
      const bool isIdle = few > 0 && faults.faults() + few / 2 > fewestFaults;
      idleRounds = isIdle ? idleRounds + 1 : 0;
      fewestFaults = std::min(fewestFaults, faults.faults());
      isLast = facts_.size() <= before + few || idleRounds == tuning.mostIdleRounds;
      if (facts_.size() > before) continue;
      if (budget.exhausted()) return {Saturation::Kind::OutOfBudget};
    }
    const auto choice =
        std::ranges::find_if(faults.misreads, [&](Misread m) { return problem_.reads[m.read].source != initial; });
    return {Saturation::Kind::Stuck, {}, choice == faults.misreads.end() ? std::nullopt : std::optional(*choice)};
  }
}

bool Inference::deriveRound(const graph::Digraph& known, const Solution& order, const Replay& faults, Budget& budget) {
  assert(graph::isTopological(graph(), order));  // So the skeleton has lost no arc that matters.
  if (chains_.empty()) chains_ = graph::fewChains(known);
  const bool wantsAll = chains_.size() < tuning.manyChains || faults.misreads.size() > tuning.mostMisreadsTraced;
  auto reachability = wantsAll ? graph::Reachability::of(known, order, chains_, budget) : std::nullopt;
  const bool knowsAll = reachability.has_value();
  if (!knowsAll) reachability = graph::Reachability::of(known, order, suspectsIn(problem_, faults.misreads), budget);
  if (!reachability) return false;
  if (reducedFacts_ == 0) {
    unsettled_.resize(problem_.itemCount);
    std::iota(unsettled_.begin(), unsettled_.end(), 0);
  }
  reduction_ = reachability->reduction();
  reducedFacts_ = facts_.size();

  WriterChains writerChains(versions().writersOf, problem_.itemCount, order, *reachability);
  Round round(problem_, versions(), *reachability, facts_);
  std::vector<bool> isCompared(problem_.itemCount);
  std::erase_if(unsettled_, [&](uint32_t item) {
    if (!knowsAll || round.isFull() || !budget.spend(round.takeWork() + 8 * versions().writersOf[item].size()))
      return false;
    const std::span<const WriterChains::Chain> chains = writerChains.chainsOf(item);
    if (chains.size() > tuning.mostChainsCompared) return false;
    round.compare(item, chains);
    isCompared[item] = true;
    return chains.size() <= 1 && !round.isFull();
  });
  for (Misread misread : faults.misreads) {
    if (!isCompared[problem_.reads[misread.read].item] && !round.isFull()) round.mend(misread);
  }
  budget.spend(round.takeWork());
  return true;
}

}  // namespace serialab::order
