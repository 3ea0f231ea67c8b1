#include "report/anomalies.hpp"

#include <algorithm>

#include "report/properties.hpp"

namespace serialab::report {
namespace {

using check::AnomalyKind;
using enum Property;

struct AnomalyInfo {
  std::string_view id;
  std::string_view name;
  std::string_view code;
  /// The strongest level under which a database can produce it.
  std::optional<Property> allowedUpTo;
};

/// In the order of AnomalyKind.
constexpr AnomalyInfo table[] = {
    {"dirty-write", "Dirty write", "P0", StrictSerializable},
    {"dirty-read", "Dirty read", "P1", StrictSerializable},
    {"fuzzy-read", "Fuzzy read", "P2", StrictSerializable},
    {"phantom", "Phantom", "P3", StrictSerializable},
    {"lost-update", "Lost update", "P4", Prefix},
    {"read-skew", "Read skew", "A5A", ReadCommitted},
    {"write-skew", "Write skew", "A5B", SnapshotIsolation},
    {"G0", "Write cycle", "G0", {}},
    {"G1a", "Aborted read", "G1a", {}},
    {"G1b", "Intermediate read", "G1b", {}},
    {"G1c", "Circular information flow", "G1c", {}},
    {"G-single", "Single anti-dependency cycle", "G-single", Prefix},
    {"G2-item", "Item anti-dependency cycle", "G2-item", SnapshotIsolation},
    {"G2", "Predicate anti-dependency cycle", "G2", SnapshotIsolation},
    {"read-only-anomaly", "Read-only anomaly", "", SnapshotIsolation},
    {"long-fork", "Long fork", "", Causal},
};
static_assert(std::size(table) == indexOf(AnomalyKind::LongFork) + 1);

/// The axioms of the levels do not forbid a hazard, but a database that locks does (Berenson et al.).
constexpr std::string_view whereLocksForbidHazard[] = {"at every SQL level", "from READ COMMITTED up",
                                                       "from REPEATABLE READ up", "only at SERIALIZABLE"};

std::string dependency(const Words& words, StepPair pair) {
  const TxnId first = words.txn(pair.first);
  const TxnId second = words.txn(pair.second);
  if (words.schedule[pair.first].isRead())
    return words.say("{} overwrites the {} that {} reads", second, words.item(pair.first), first);
  return words.say("{} {} {}", second, words.schedule[pair.second].isRead() ? "reads" : "overwrites",
                   words.version(words.item(pair.first), pair.first));
}

std::string cycleSentence(const Words& words, const std::vector<StepPair>& pairs) {
  std::vector<TxnId> cycle;
  std::vector<std::string> links;
  for (StepPair pair : pairs) {
    cycle.push_back(words.txn(pair.first));
    links.push_back(dependency(words, pair));
  }
  cycle.push_back(cycle.front());
  return words.say("{}, which makes the cycle {}.", listed(links, 4), words.sequence(cycle, " → "));
}

std::string sentenceOf(const Words& words, const check::Anomaly& anomaly) {
  const auto [a, b] = anomaly.pairs.front();
  const auto [c, d] = anomaly.pairs.back();
  const TxnId first = words.txn(a);
  const TxnId second = words.txn(b);
  switch (anomaly.kind) {
    case AnomalyKind::DirtyWrite:
      return words.say("{1} writes {2} while {0}, which has written it too, is still active.", first, second,
                       words.item(a));
    case AnomalyKind::DirtyRead:
      return words.say("{1} reads {2} while {0}, which has written it, is still active.", first, second, words.item(a));
    case AnomalyKind::FuzzyRead:
      return words.say("{1} writes {2} while {0}, which has read it, is still active. A second read could differ.",
                       first, second, words.item(a));
    case AnomalyKind::Phantom:
      return words.say("{1} changes what {2} finds while {0}, which has read it, is still active.", first, second,
                       words.schedule.history.names.items[words.item(a)].predicate);
    case AnomalyKind::LostUpdate:
      return words.say("{0} reads {2} without {1}'s update and writes {2} itself, so one of the two updates is lost.",
                       first, second, words.item(a));
    case AnomalyKind::ReadSkew:
      return words.say("{0} sees {1}'s write of {3} but not its write of {2}.", first, second, words.item(a),
                       words.item(d));
    case AnomalyKind::WriteSkew:
      return words.say(
          "{0} reads {2}, which {1} overwrites, and {1} reads {3}, which {0} overwrites. Each acts on what the other "
          "changes.",
          first, second, words.item(a), words.item(c));
    case AnomalyKind::G1a:
      return words.say("{1} reads {0}'s {2}, and {0} aborts.", first, second, words.item(a));
    case AnomalyKind::G1b:
      return words.say("{1} reads a value of {2} that {0} later replaces.", first, second, words.item(a));
    case AnomalyKind::ReadOnlyAnomaly:
      return words.say(
          "{0} only reads, yet it sees a state that no serial run has. Without {0} the schedule is serializable.",
          first);
    case AnomalyKind::LongFork:
      return words.say("{} sees {} but not {}, while {} sees {} but not {}.", second, words.version(words.item(a), a),
                       words.version(words.item(anomaly.pairs[1].second), anomaly.pairs[1].second), words.txn(c),
                       words.version(words.item(anomaly.pairs[2].first), anomaly.pairs[2].first),
                       words.version(words.item(d), d));
    default:
      return cycleSentence(words, anomaly.pairs);
  }
}

}  // namespace

std::string_view idOf(AnomalyKind kind) { return table[indexOf(kind)].id; }

std::string_view nameOf(AnomalyKind kind) { return table[indexOf(kind)].name; }

bool isAllowedBy(AnomalyKind kind, Property level) { return table[indexOf(kind)].allowedUpTo >= level; }

bool isHazard(AnomalyKind kind) { return kind <= AnomalyKind::Phantom; }

Json anomalyJson(const Words& words, const check::Anomaly& anomaly) {
  const AnomalyInfo& info = table[indexOf(anomaly.kind)];
  std::vector<StepId> steps;
  for (StepPair pair : anomaly.pairs) steps.insert(steps.end(), {pair.first, pair.second});
  if (anomaly.kind == AnomalyKind::ReadOnlyAnomaly) {
    const auto own = words.schedule.stepsBy[words.txn(steps.front())];
    steps.assign(own.begin(), own.end());
  }
  std::vector<TxnId> txns;
  for (StepId step : steps) txns.push_back(words.txn(step));
  std::ranges::sort(txns);
  txns.erase(std::ranges::unique(txns).begin(), txns.end());
  std::string sentence = sentenceOf(words, anomaly);
  if (isHazard(anomaly.kind))
    sentence += words.say(" Locking prevents this {}.", whereLocksForbidHazard[indexOf(anomaly.kind)]);
  Json allowedBy = Json::array();
  for (uint32_t level = indexOf(ReadCommitted); info.allowedUpTo && level <= indexOf(*info.allowedUpTo); ++level) {
    allowedBy.push_back(infoOf(static_cast<Property>(level)).id);
  }
  return {{"id", info.id},
          {"name", info.name},
          {"code", info.code},
          {"hazard", isHazard(anomaly.kind)},
          {"sentence", sentence},
          {"steps", words.positions(steps)},
          {"transactions", words.names(txns)},
          {"allowedBy", allowedBy}};
}

}  // namespace serialab::report
