#include "report/summary.hpp"

#include <algorithm>

#include "report/anomalies.hpp"
#include "report/properties.hpp"

namespace serialab::report {
namespace {

using enum Property;

class Verdicts {
 public:
  explicit Verdicts(const Json& properties) : properties_(properties) {}

  const Json& operator[](Property property) const { return properties_.at(infoOf(property).id); }
  bool is(Property property, Verdict verdict) const {
    return properties_.contains(infoOf(property).id) && (*this)[property].at("verdict") == nameOf(verdict);
  }
  bool hold(Property property) const { return is(property, Verdict::Holds); }
  bool fail(Property property) const { return is(property, Verdict::Violated); }

 private:
  const Json& properties_;
};

const check::Anomaly* firstHarmful(const check::Anomalies& anomalies) {
  const auto found = std::ranges::find_if(anomalies.found, [](const auto& anomaly) { return !isHazard(anomaly.kind); });
  return found == anomalies.found.end() ? nullptr : &*found;
}

/// The anomaly with a familiar name that the reason is about, so that title and reason tell one story.
const check::Anomaly* anomalyBehind(const Words& words, const Json& serializable, const check::Anomalies& anomalies) {
  using enum check::AnomalyKind;
  const bool isBadRead = serializable.at("evidence") == "read";
  const auto mentions = [&](const char* field, const Json& value) {
    return serializable.contains(field) &&
           std::ranges::count(serializable.at(field).get_ref<const Json::array_t&>(), value) > 0;
  };
  const auto isAbout = [&](const check::Anomaly& anomaly) {
    if (isHazard(anomaly.kind) || (anomaly.kind >= GSingle && anomaly.kind <= G2)) return false;
    if (isBadRead != (anomaly.kind == G1a || anomaly.kind == G1b)) return false;
    return std::ranges::all_of(anomaly.pairs, [&](StepPair pair) {
      if (isBadRead) return mentions("steps", words.schedule[pair.second].position);
      return mentions("cycle", words.word(words.txn(pair.first))) &&
             mentions("cycle", words.word(words.txn(pair.second)));
    });
  };
  const auto found = std::ranges::find_if(anomalies.found, isAbout);
  return found == anomalies.found.end() ? nullptr : &*found;
}

std::string titleOf(const Words& words, const Verdicts& verdicts, const check::Anomalies& anomalies) {
  if (verdicts.hold(Serializable)) {
    if (!verdicts.fail(Csr)) return "Serializable";
    if (verdicts.hold(Vsr)) return "View serializable, but not conflict serializable";
    return verdicts.fail(Vsr) ? "Serializable by its reads, but neither conflict nor view serializable"
                              : "Serializable, but not conflict serializable";
  }
  if (!verdicts.fail(Serializable)) return "Too hard to decide";
  if (verdicts.hold(Csr)) return "Not serializable, though conflict serializable";
  const check::Anomaly* anomaly = anomalyBehind(words, verdicts[Serializable], anomalies);
  if (anomaly == nullptr) return "Not serializable";
  std::string name(nameOf(anomaly->kind));
  name[0] = static_cast<char>(name[0] - 'A' + 'a');
  return "Not serializable: " + name;
}

std::string_view whyClassIsNotEnough(const Verdicts& verdicts) {
  if (verdicts[Serializable].at("evidence") == "read") {
    return "leaves out transactions that abort, as if nobody had read their writes. Serializability looks at what was "
           "really read.";
  }
  return "looks only at the steps that count, as if they were the whole schedule. Serializability also keeps to the "
         "sessions, and to what was really read.";
}

}  // namespace

Json headlineJson(const Words& words, const Json& properties, const check::Anomalies& anomalies) {
  const Verdicts verdicts(properties);
  const Json& serializable = verdicts[Serializable];
  std::string reason = serializable.at("reason");
  if (verdicts.hold(Serializable) && verdicts.fail(Csr)) reason += " " + verdicts[Csr].at("reason").get<std::string>();
  return {{"property", infoOf(Serializable).id},
          {"verdict", serializable.at("verdict")},
          {"title", titleOf(words, verdicts, anomalies)},
          {"reason", reason}};
}

Json puzzlesJson(const Words& words, const Json& properties, const check::Anomalies& anomalies) {
  const Verdicts verdicts(properties);
  Json puzzles = Json::array();
  const auto add = [&](Property holds, Property fails, std::string_view why) {
    if (!verdicts.hold(holds) || !verdicts.fail(fails)) return false;
    puzzles.push_back(
        {{"properties", Json::array({infoOf(holds).id, infoOf(fails).id})},
         {"text", words.say("It is {} but not {}. {}", infoOf(holds).adjective, infoOf(fails).adjective, why)}});
    return true;
  };
  const check::Schedule& schedule = words.schedule;
  const bool countsAborted = schedule.counted.has != schedule.survivors.has;
  const bool wantsPrefixes = schedule.conventions.prefixes == Conventions::Prefixes::Yes;

  add(Serializable, Vsr,
      countsAborted ? "View serializability also fixes the final writes, and here it counts the aborted transactions."
      : wantsPrefixes
          ? "View serializability also fixes the final writes, and here it must hold for each committed prefix."
          : "Serializability asks only that each read sees the same write. View serializability also fixes which write "
            "of each item is last, and no order does both.");
  if (verdicts.fail(Serializable)) {
    const bool byWriter =
        schedule.conventions.view == Conventions::View::Writer && verdicts[Serializable].at("evidence") == "read";
    add(Csr, Serializable, words.say("Conflict serializability {}", whyClassIsNotEnough(verdicts))) ||
        add(Vsr, Serializable,
            byWriter ? "By writer, view equivalence accepts a read of any write of a transaction, and ignores those "
                       "that abort."
                     : words.say("View serializability {}", whyClassIsNotEnough(verdicts))) ||
        add(Mvsr, Serializable,
            "A multiversion scheduler may hand a read an older version than the one that it sees here.");
  }
  add(Vsr, Csr,
      "The cycle runs through writes whose order no read and no final state can tell, so reordering them changes "
      "nothing.");
  add(Fsr, Vsr, "A read that no serial order can explain has no effect on the final state.");
  add(Csr, TwoPhase,
      "Two-phase locking is enough for conflict serializability but not needed for it: it turns away some harmless "
      "schedules.");
  add(Csr, Recoverable,
      "Serializability is about the order of reads and writes. Recoverability is about commits and aborts. Neither "
      "implies the other.");
  add(Strict, Csr,
      "Strictness protects uncommitted writes, but lets anyone overwrite what an active transaction has read.");
  add(Serializable, StrictSerializable,
      "Each serial order that works puts some transaction before one that had ended when it began.");

  if (const check::Anomaly* anomaly = firstHarmful(anomalies); anomaly != nullptr && verdicts.hold(Serializable)) {
    puzzles.push_back(
        {{"properties", Json::array({infoOf(Serializable).id})},
         {"text",
          words.say("It is serializable, yet has an anomaly ({}). Anomalies use the order in which the versions were "
                    "written. Serializability may choose another, as long as no read can tell.",
                    nameOf(anomaly->kind))}});
  }
  return puzzles;
}

}  // namespace serialab::report
