#pragma once

#include "import/log.hpp"
#include "order/statistics.hpp"
#include "report/results/figures.hpp"
#include "report/results/verdicts.hpp"

namespace serialab::result {

/// What a schedule computes when it runs as written, with any missing commits at the end.
struct State {
  Shown shown;
  std::map<std::string, TxnName> final;  ///< By item: its last writer.
  Spread<FinalValues> values;
};

struct Timeline {
  struct Transaction {
    TxnName name;
    check::TxnStatus status;
  };
  std::vector<Step> steps;                ///< The first 5,000, in the order in which they took effect.
  std::vector<Transaction> transactions;  ///< Those that take these steps.
  uint32_t stepCount;
  uint32_t transactionCount;
};

/// What is said of any history, whether written, run or recorded.
struct Findings {
  std::optional<Headline> headline;  ///< The one thing to say first. Absent if `only` leaves out `serializable`.
  std::map<PropertyId, Property> properties;
  std::vector<Puzzle> puzzles;  ///< Why verdicts that seem to contradict each other do not.
  /// One example of each kind found. Of a schedule, they are absent with `only`.
  std::optional<std::vector<Anomaly>> anomalies;
  std::optional<bool> anomaliesComplete;           ///< False if a budget ran out before every kind had been looked for.
  std::optional<std::vector<LockRule>> lockRules;  ///< If the text has lock steps.
  std::optional<uint32_t> width;  ///< The width of the order that the C-rule forces, if that is acyclic.
};

struct ScheduleReport {
  Spread<Findings> findings;
  Spread<Timeline> timeline;
  Spread<Figures> figures;
  std::optional<std::string> label;  ///< `S1`, where the text labels the schedule.
  std::optional<std::string> title;
  /// The input in plain notation. Of a run, the steps that took effect, if the notation can express them.
  std::optional<std::string> normalized;
  std::optional<State> state;  ///< Of a written schedule that has values, a `show` or an invariant. Absent with `only`.
};

using RecordedFormat = import::Format;

/// Some steps of a recorded transaction, as the file has them.
struct QuotedTransaction {
  struct Quotation {
    uint32_t line;
    std::string text;
  };
  TxnName name;
  bool aborted;
  std::vector<Quotation> steps;
};

/// A violating core: the part of a recorded history that a violation comes down to.
struct Core {
  struct File {
    enum class Extension : uint8_t { Txt, Edn, Json };
    Extension extension;
    std::string text;
  };

  PropertyId level;                  ///< A level that it violates. It violates every stronger one too.
  std::vector<PropertyId> violates;  ///< Those of the report's levels that are violated because that one is.
  bool minimal;                      ///< Whether it is known that no transaction and no step can be left out.
  Anomaly anomaly;
  uint32_t transactionCount;
  /// The steps that matter, as the file has them. Empty if there are too many to read.
  std::vector<QuotedTransaction> transactions;
  std::optional<std::string> schedule;  ///< The same steps as a schedule, if there are few.
  /// Sentences on how that differs from them, each also one of its first lines. If there are none, its verdicts are
  /// theirs.
  std::optional<std::vector<std::string>> scheduleDifferences;
  std::optional<File> file;  ///< A history of its own, unless it is a read that no write explains.
};

struct Recorded {
  RecordedFormat format;
  uint32_t sessions;
  uint32_t aborted;    ///< Besides the report's `transactionCount`: those that failed.
  uint32_t dropped;    ///< And those of unknown outcome that nobody read.
  bool sessionOrder;   ///< Whether sessions counted at every level, and not only at the strong-session and strict ones.
  bool realTimeOrder;  ///< Whether real time was used, which is for `strict-serializable` alone.
  bool registerOperations;             ///< Whether each transaction is one read, write or compare-and-set.
  std::optional<std::string> initial;  ///< What every register starts with, if the option `initial` changed that.
  /// Of register operations that violate `strict-serializable`: the first that cannot be linearized.
  std::optional<QuotedTransaction> unlinearizable;
  std::optional<Core> core;                     ///< Present if a level is violated.
  std::optional<std::vector<Core>> otherCores;  ///< For the violated levels that `core` does not violate.
};

struct CheckReport {
  Spread<ScheduleReport> schedule;
  /// The text's `protocol` line, which is for `run`: these verdicts are on the schedule as written.
  std::optional<std::string> protocol;
  /// For a recorded history. Its `steps` and `transactions` are then empty, and its `anomalies` are those of its cores.
  std::optional<Recorded> recorded;
  /// Where the text has several labelled schedules: those after the first.
  std::optional<std::vector<ScheduleReport>> otherSchedules;
  std::optional<std::vector<ScheduleComparison>> comparisons;  ///< Each pair of them all.
  /// If the work ran out for a verdict or for the anomalies: the `budget` that was too small.
  std::optional<uint64_t> exhaustedBudget;
  std::optional<order::Statistics> statistics;  ///< On request.
};

}  // namespace serialab::result
