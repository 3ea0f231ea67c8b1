#include "api/recorded.hpp"

#include <algorithm>

#include "api/examination.hpp"
#include "check/levels.hpp"
#include "report/cores.hpp"
#include "report/properties.hpp"

namespace serialab::api {
namespace {

using enum Property;
using verify::Opinion;

import::Format formatNamed(const std::string& name) {
  if (name == "plume") return import::Format::Plume;
  if (name == "jepsen-edn") return import::Format::JepsenEdn;
  if (name == "jepsen-json") return import::Format::JepsenJson;
  throw InputError{"There is no format “" + name + "”. The formats are schedule, plume, jepsen-edn and jepsen-json."};
}

/// Strongest first.
std::vector<Property> wantedProperties(const std::optional<std::vector<Property>>& only) {
  std::vector<Property> wanted;
  for (uint32_t i = propertyCount; i-- > 0;) {
    const auto property = static_cast<Property>(i);
    if (only ? std::ranges::count(*only, property) > 0 : isLevel(property)) wanted.push_back(property);
  }
  return wanted;
}

/// Verifies and words the findings about one history, the whole or the core.
class Findings {
 public:
  Findings(const check::Schedule& schedule, std::span<const Property> wanted)
      : words_(schedule,
               [&history = schedule.history](StepId id) { return "a step of " + history.names(history.txnOf(id)); }),
        wanted_(wanted) {}

  /// Whether a property need only name the one that it follows from. `serializable` always speaks for itself.
  bool isBrief(Property property, const Finding& finding) const {
    return property != Serializable && finding.basis && std::ranges::count(wanted_, *finding.basis) > 0;
  }

  Json json(Property property, const Finding& finding, bool listsOrder) {
    using enum report::Detail;
    const report::Detail detail = isBrief(property, finding) ? BasisOnly : listsOrder ? Full : NoOrder;
    // Findings with one basis have the same evidence.
    std::optional<Opinion>& opinion = opinions_.at(indexOf(finding.basis.value_or(property)));
    const check::Schedule& schedule = words_.schedule;
    const bool hasEvidence = !std::holds_alternative<NoEvidence>(finding.evidence);
    if (hasEvidence && !opinion)
      opinion = verify::Verifier(schedule.history, schedule.conventions).finding(property, finding);
    Json json = verifiedFinding(words_, property, finding, opinion.value_or(Opinion::Unchecked), detail);
    // There is no timeline to point into.
    json["steps"].clear();
    for (Json& line : json["proof"]) line["steps"].clear();
    return json;
  }

 private:
  report::Words words_;
  std::span<const Property> wanted_;
  std::array<std::optional<Opinion>, propertyCount> opinions_;
};

Json headlineJson(const Json& result) {
  const Json& serializable = result.at("properties").at("serializable");
  const std::string verdict = serializable.at("verdict");
  std::string title = verdict == "holds"     ? "Serializable"
                      : verdict == "unknown" ? "Too hard to decide"
                                             : "Not serializable";
  Json reason = serializable.at("reason");
  if (verdict == "violated") {
    const Json& anomaly = result.at("anomalies").at(0);
    std::string name = anomaly.at("name");
    name[0] = static_cast<char>(name[0] - 'A' + 'a');
    title += ": " + name;
    reason = anomaly.at("sentence");
  }
  return {{"property", "serializable"}, {"verdict", verdict}, {"title", title}, {"reason", reason}};
}

void addViolations(const Request& request, const import::Log& log, const check::Audit& audit,
                   std::span<const Property> wanted, Json& result) {
  const report::CoreReport core(request.text, log, *audit.core);
  const check::Schedule schedule(core.worded(), {});
  Findings findings(schedule, wanted);
  const std::optional<std::string> flaw = core.flawReason();
  const std::string reason =
      flaw ? *flaw : findings.json(audit.core->level, audit.core->finding, false).at("reason").get<std::string>();
  for (Property level : wanted) {
    const Finding& finding = *audit.findings.at(indexOf(level));
    if (finding.verdict != Verdict::Violated) continue;
    Json& json = result["properties"][report::infoOf(level).id] = findings.json(level, finding, false);
    if (flaw && !findings.isBrief(level, finding)) json["reason"] = *flaw;
  }
  result["anomalies"] = core.anomalies(reason);
  Json& json = result["recorded"]["core"] = core.json();
  json["anomaly"] = result["anomalies"][0];
}

}  // namespace

Json checkRecorded(Request& request, const std::string& format, const std::optional<std::vector<Property>>& only) {
  const bool usesSessions = request.options.value("sessions", true);
  const bool listsOrders = request.options.value("orders", true);
  import::Log log = import::read(request.text, formatNamed(format));
  request.notices = log.notices;
  History& history = log.history;
  const size_t sessions = history.sessions.size();
  if (!usesSessions) history.sessions.clear();

  const std::vector<Property> wanted = wantedProperties(only);
  const check::Schedule schedule(history, {});
  const check::Audit audit = check::audit(schedule, wanted, request.progress);
  const bool usesTime = history.recording->timed && std::ranges::count(wanted, StrictSerializable) > 0;
  Json result{{"properties", Json::object()},
              {"puzzles", Json::array()},
              {"steps", Json::array()},
              {"transactions", Json::array()},
              {"anomalies", Json::array()},
              {"stepCount", history.steps.size() - std::ranges::count(history.steps, noItem, &Step::item)},
              {"transactionCount", log.committed}};
  result["recorded"] = {{"format", format},       {"sessions", sessions},         {"aborted", log.aborted},
                        {"dropped", log.dropped}, {"sessionOrder", usesSessions}, {"realTimeOrder", usesTime}};

  Findings findings(schedule, wanted);
  for (Property property : wanted) {
    const Finding& finding = *audit.findings.at(indexOf(property));
    if (finding.verdict != Verdict::Violated)
      result["properties"][report::infoOf(property).id] = findings.json(property, finding, listsOrders);
  }
  if (audit.core) addViolations(request, log, audit, wanted, result);
  if (result["properties"].contains("serializable")) result["headline"] = headlineJson(result);
  if (request.options.value("width", false)) {
    if (const std::optional<Width> width = check::width(schedule)) result["width"] = width->chains.size();
  }
  return result;
}

}  // namespace serialab::api
