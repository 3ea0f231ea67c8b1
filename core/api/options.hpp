#pragma once

// What the calls take. As with the results, the TypeScript types and their comments are generated from these.
#include "graph/budget.hpp"
#include "report/results/explore.hpp"

namespace serialab::api {

using result::ExploredProperty;
using result::PropertyId;
using result::Spread;
using result::Varied;

/// A number, if one was given. One that is out of this range is refused.
template <class T, uint64_t least, uint64_t most>
struct Within : std::optional<T> {};

template <uint32_t least, uint32_t most = INT32_MAX>
using Whole = Within<uint32_t, least, most>;

/// A word that should name a T. The call looks it up itself, so that it can say what else would do.
template <class T>
struct Naming : std::string {};

/// An option that has no default.
template <class T>
struct Needed : T {};

struct NoOptions {};

struct WithProgress {
  /// Told now and then what share is done, from 0 to 1. Returning `false` stops the call, which reports what it has.
  Progress onProgress;
};

struct WithBudget {
  Whole<1, 4'000'000'000> budget;  ///< The work allowed, in units of about one simulated step.
  Spread<WithProgress> progress;
};

struct WithSchedule {
  Whole<0> schedule;  ///< Which of several labelled schedules, counted from 0.
};

struct CheckOptions {
  /// `schedule`, which is the default; `plume`, `jepsen-edn`, `jepsen-json`, `jepsen-log` or `dbcop-json`.
  std::optional<std::string> format;
  std::optional<std::vector<Naming<PropertyId>>> only;  ///< The properties to compute. The default is all that apply.
  std::optional<bool> sessions;  ///< Whether sessions count at every level, and not only at the strong-session ones.
  std::optional<bool> width;     ///< For a recorded history: whether to compute its width too.
  std::optional<bool> orders;    ///< For a recorded history: `false` leaves out the long serial orders.
  /// The work that each verdict may take before it is `unknown`. The default grows with the input: see
  /// `exhaustedBudget`.
  Within<uint64_t, 1, 1'000'000'000'000'000> budget;
  std::optional<bool> statistics;  ///< Whether to say what each stage of the search for an order did.
  Spread<WithProgress> progress;
};

struct RecordedOptions {
  Spread<CheckOptions> check;
  /// For a recorded history: what every register starts with, as the file would spell it, such as `0` or `"a"`.
  std::optional<std::string> initial;
};

struct RunOptions {
  std::string protocol;  ///< Its id and option words. It overrides a `protocol` line in the text.
  Spread<WithSchedule> which;
};

struct ScriptRunOptions {
  Spread<RunOptions> run;
  /// For a SQL script: whether to give its rows and locks as `pictures`, in place of the `tables` of its trace.
  std::optional<bool> pictures;
};

struct ExploreOptions {
  enum class Default : uint8_t { Auto };
  Spread<RunOptions> run;
  /// `auto` is the invariants with `serializable` beside them, if the text has any. That is the default for a SQL
  /// script, and `serializable` for a schedule. See the manual for when it is `serial-result`.
  std::optional<Naming<std::variant<ExploredProperty, Default>>> property;
  std::vector<Naming<ExploredProperty>> also;  ///< More properties to count. The text's invariants are always counted.
  /// Whether to try each isolation level too. The default is to do so for `invariants`, and for a SQL script.
  std::optional<bool> levels;
  std::optional<bool> fixes;  ///< For a SQL script: `false` leaves out the search for fixes.
  /// `false` leaves the anomalies and the shown values out of the outcomes, which can be much faster.
  std::optional<bool> anomalies;
  std::optional<bool> merge;  ///< `false` tries the interleavings one by one, as a baseline.
  Spread<WithBudget> work;
};

struct TestOptions {
  std::string protocol;  ///< By default, the one that `text` defines or names.
  /// What to test in place of the protocol's order: the id of a property, or `deadlock-free`.
  std::optional<Naming<ExploredProperty>> property;
  std::string against;         ///< Another protocol to compare it with: its words, or a text that defines it.
  Whole<1, 5> transactions;    ///< At most so many; 3 by default.
  Whole<1, 4> steps;           ///< At most so many reads and writes in each; 2 by default.
  Whole<1, 4> items;           ///< At most so many; 2 by default.
  std::optional<bool> aborts;  ///< Whether a transaction may also end in an abort.
  /// How many larger schedules to draw after those. The default is 5,000, or none if one of the three sizes is given.
  Whole<0, 10'000'000> random;
  Whole<0, UINT32_MAX> seed;
  Spread<WithBudget> work;
};

struct Workload {
  Whole<1, 10'000> transactions;
  Whole<1, 32> steps;  ///< Reads and writes in each transaction.
  Whole<1, 100'000> items;
  Within<double, 0, 4> skew;   ///< The exponent of Zipf's law; 0 is uniform.
  Within<double, 0, 1> reads;  ///< The share of the steps that are reads.
  Whole<1, 256> concurrency;   ///< The number of clients.
  Whole<0, UINT32_MAX> seed;
};

struct ChartOptions {
  Spread<Workload> workload;
  /// The setting that goes from little contention to much. The default is `skew`.
  std::optional<Naming<Varied>> vary;
  std::vector<std::string> protocols;  ///< By default each protocol, and the databases at SERIALIZABLE.
  Spread<WithProgress> progress;
};

struct ExerciseOptions {
  Whole<1, 1000> count;     ///< The exercises in each variant.
  Whole<1, 1000> variants;  ///< One for each student. Together they can have 1,000 exercises.
  Whole<0, UINT32_MAX> seed;
  Spread<WithBudget> work;
};

/// A student's answer as it was typed: either an order or a cycle.
struct MarkOptions {
  Needed<Naming<PropertyId>> property;  ///< `csr`, `vsr`, `fsr`, `cv-rules` or `serializable`.
  /// Such as `T2 T1 T3`. For the last two properties it may be partial: `T1 < T2, T1 < T3`.
  std::optional<std::string> order;
  std::optional<std::string> cycle;  ///< Of the precedence graph, for `csr`, such as `T1 T2`.
  Spread<WithSchedule> which;
};

struct SettingOptions {
  Needed<std::string> name;   ///< `protocol`, `order` or a convention; for a SQL script, `protocol` or `on error`.
  Needed<std::string> value;  ///< An empty one removes the line.
};

struct ChoiceOptions {
  std::string word;                   ///< An option word to add to the protocol.
  std::vector<std::string> replaces;  ///< Those to take away first.
};

struct OrderOptions {
  Needed<std::vector<std::vector<std::string>>> chains;  ///< Each lists transactions from the earliest.
  /// A pair to order. If its first came later, that moves ahead of the second and of what lay between them.
  std::vector<std::string> add;
  std::vector<std::string> remove;  ///< A pair of neighbours to leave unordered. Every other pair stays as it is.
};

struct CommentOptions {
  Needed<std::string> source;  ///< The text whose comments to take.
};

struct Move {
  Needed<Whole<0>> from;
  Needed<Whole<0>> to;  ///< The step to pass. The moved step pushes those of its own transaction ahead of it.
  Spread<WithSchedule> which;
};

}  // namespace serialab::api
