#pragma once

// What an exercise can ask about a schedule, and the answers, as ids.
//
//     r1(x) r2(x) w1(x) w2(x) c1 c2      Property csr: no      Cycle: T1, T2      WhoAborts under 2pl: T2
#include <forward_list>

#include "check/anomalies.hpp"
#include "explore/small_programs.hpp"
#include "explore/work.hpp"
#include "protocol/run.hpp"

namespace serialab::explore {

struct ExerciseQuestion {
  enum class Kind : uint8_t {
    // The answer to these is yes or no.
    Abort,  ///< A written one.
    Property,
    Anomaly,
    CommitsAll,  ///< Each at its first attempt.
    Waits,
    Deadlocks,
    // The answer to these is transactions.
    Order,  ///< A serial order that shows the property.
    Cycle,  ///< Those on any cycle of the precedence graph.
    WhoWaits,
    WhoAborts,
    Version,      ///< The writer that one read sees.
    EachVersion,  ///< The writer that each read sees.
    // The answer to these is pairs of transactions.
    Edges,
    ReadsFrom,
  };
  Kind kind;
  Property property{};
  check::AnomalyKind anomaly{};
  std::optional<protocol::Setup> setup;  ///< If it is about a run.

  bool isYesOrNo() const { return kind <= Kind::Deadlocks; }
  bool isOfVersions() const { return kind == Kind::Version || kind == Kind::EachVersion; }
  /// Whether it is known beforehand that every schedule has an answer to it.
  bool isAlwaysAnswered() const;
  /// The work that it counts as, for a schedule of so many steps.
  uint64_t cost(size_t steps) const { return steps * (kind == Kind::Anomaly ? 3 : 1); }
  bool operator==(const ExerciseQuestion& other) const;
};

struct ExerciseAnswer {
  bool yes = false;            ///< Of versions: whether naming the last write before each read gives the answer.
  std::vector<TxnId> txns;     ///< Ascending, unless they are an order or writers. The initial version's is noTxn.
  std::vector<TxnPair> pairs;  ///< Ascending.
  auto operator<=>(const ExerciseAnswer&) const = default;
};

/// Answers questions about one schedule, which must outlive it. They share its checks and its runs.
class Examiner {
 public:
  explicit Examiner(const PlainSchedule& schedule) : schedule_(schedule) {}

  /// Nothing if the verdict is unknown, there is no read to ask about, or the run turns on a rule that no sheet states.
  std::optional<ExerciseAnswer> answer(const ExerciseQuestion& question);

 private:
  const Program& program();
  check::Checker& checker();
  const protocol::Run& runUnder(const protocol::Setup& setup);
  ExerciseAnswer answerOfGraph(ExerciseQuestion::Kind kind);

  const PlainSchedule& schedule_;
  std::optional<Program> program_;
  std::forward_list<protocol::Run> runs_;
  std::optional<History> history_;
  std::optional<check::Checker> checker_;
};

/// The reads that a question of versions is about, as entries of the log; none if the run does not suit it. All are by
/// transactions that commit at their first attempt. For `Version` it is the last one that has a version to choose.
std::vector<uint32_t> askedReads(ExerciseQuestion::Kind kind, const protocol::Run& run);

/// Whose write a read in the log sees: noTxn for the initial state.
TxnId writerSeenAt(const sim::Simulation& sim, uint32_t read);

/// The other transaction whose write an entry of the log sees, if it is a read in a last attempt. Else noTxn.
TxnId readFrom(const sim::Simulation& sim, uint32_t entry);

/// Every serial order of these transactions, or of more than four a sample that has the given one. Ascending.
std::vector<std::vector<TxnId>> ordersToChooseFrom(std::vector<TxnId> txns);

/// Whether the serial order shows that the schedule has the property, which is one that `takesOrder`.
bool showsProperty(const check::Schedule& schedule, Property property, const std::vector<TxnId>& order);
bool takesOrder(Property property);

}  // namespace serialab::explore
