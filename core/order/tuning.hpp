#pragma once

#include <cstdint>

namespace serialab::order {

/// A number that grows with the parts of the problem (Problem::size), unless the comment names something else.
struct Linear {
  uint64_t fixed;
  uint64_t perPart;
  constexpr uint64_t at(uint64_t size) const { return fixed + perPart * size; }
};

struct Share {
  uint64_t numerator;
  uint64_t denominator;
  constexpr uint64_t of(uint64_t whole) const { return whole * numerator / denominator; }
};

/// Every number that steers the search. They decide how soon an answer comes and which one, never whether it is right.
/// Work is in the units of Budget; what an operation costs in those is written beside that operation.
struct Tuning {
  // A stage takes at most these shares of the budget that is left, so that a hopeless one cannot starve the others.
  Share inferenceShare{1, 2};
  Share firstCdclShare{1, 4};
  Share cdclShare{7, 8};
  Share annealingShare{1, 4};
  Share chainCoverShare{1, 4};  ///< Of a turn of the bounded-width search. A few more chains only cost states.

  Linear firstTurn{100'000, 64};  ///< Enough to set a stage up. Turns double, so starting anew wastes at most half.
  uint64_t firstCdclTurns = 4;    ///< A short try, before inference goes on to look for a cycle.
  uint64_t favouredTurns = 16;    ///< For inference and CDCL. For bounded width only if most reads are open.

  uint64_t partsPerInferredArc = 200;   ///< A round of inference that finds fewer arcs costs more than it saves.
  uint32_t mostIdleRounds = 8;          ///< In a row, that find many arcs but mend few reads. Greedy does better.
  Linear mostArcsPerRound{10'000, 4};   ///< A round ends there, as what it has found may be all that is needed.
  Linear mostArcs{1'000'000, 8};        ///< Keeps memory linear.
  uint32_t mostArcsPastCycle = 10'000;  ///< A small problem goes on after a cycle, in case there is a shorter.
  uint32_t mostChainsCompared = 256;    ///< That is quadratic, so of an item with more only misreads are looked at.
  uint32_t chainsTriedPerWriter = 32;   ///< Trying all would be quadratic on unordered writers.
  uint32_t manyChains = 8192;           ///< From this width on, knowing all paths is not worth it...
  uint32_t mostMisreadsTraced = 256;    ///< ...for so few misreads. A round then finds only the paths from those.

  uint64_t partsPerMisread = 200;  ///< With more misreads the priorities say little, and the graph's depths are tried.

  uint64_t conflictsPerRestart = 10'000;  ///< Rare, as a restart takes back thousands of unrelated decisions.
  uint64_t conflictsPerDelay = 8;         ///< The interval grows by one for so many, or forgetting might never end.
  uint32_t glueAlwaysKept = 3;            ///< Clauses over so few levels propagate most (Audemard and Simon, 2009).
  uint32_t firstCandidates = 8;           ///< Of an open read's sources, which may be thousands. A near one is likely.
  uint32_t muchShorter = 16;              ///< To weigh an arc that is so many times longer costs more than it can save.
  uint32_t mostRivalsWeighed = 3;         ///< A source behind more of them is judged by its distance alone.

  uint64_t mostWordsLogged = 48 << 20;  ///< Of four bytes. A longer log is given up, and proves nothing.

  uint64_t mostWorkRemembered = 500'000'000;  ///< The bounded-width search keeps up to a few bytes for each unit.
  uint32_t fewOpenReads = 256;                ///< With more, looking at all in each state costs more than it saves.

  Linear workByValues{100'000, 4000};       ///< The search by values mostly needs a twentieth of that.
  Linear patienceByValues{4'000'000, 400};  ///< For getting any further, by the nodes that giving up would lose.
  Linear workPerLeap{200'000, 200};         ///< By the length of the leap before, which has to be made up for.
  uint32_t shortestLeap = 24;               ///< In nodes. Backtracking soon gets as far.
  uint32_t writersInSight = 64;             ///< Looking at all would be quadratic without sessions.
  uint32_t mostChoicesByValues = 16;        ///< At one fork. More are never reached, and would fill memory.

  Linear annealingWork{0, 20'000};  ///< Cuts it short where hot items make a sweep quadratic.
  uint32_t sweeps = 150;            ///< Slow cooling leaves fewer misreads.
  double firstTolerance = 0.25;     ///< A misread's factor on a place's likelihood. It falls to 0 from here.

  uint32_t windowMargin = 64;   ///< In nodes, or as many as are running. A wrong choice shows within about so many.
  uint32_t longestStride = 6;   ///< In margins. The search of a window is slower than linear.
  uint32_t windowAttempts = 4;  ///< Each goes four times as far back as the one before.
  Linear windowWork{2'000'000, 4000};  ///< A window that takes more is no shortcut.

  uint32_t shortestPacedSession = 100;  ///< On average. Shorter ones do not drift far apart.
  uint32_t mostTurnsAhead = 4;          ///< Paced sessions stay about so close together.
  uint32_t mostTurnsSkipped = 4;        ///< In a row. A longer wait for the wrong reason throws the others off.
  uint32_t accessesAhead = 16;          ///< Of one item. Looking at all would be quadratic on a hot one.

  Linear explanationWork{300'000, 200};  ///< Once the answer is known, a readable proof is worth only so much.
  Linear shortCycleWork{10'000, 4};      ///< By arcs. Any cycle proves as much, and a shorter one only reads better.
  uint32_t deepestSplit = 400;           ///< Bounds the recursion; nobody reads a proof that is deeper.
};

inline constexpr Tuning tuning;

}  // namespace serialab::order
