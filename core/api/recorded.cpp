// The `check` call on a recorded history.
#include "report/recorded.hpp"

#include "api/input.hpp"
#include "notation/notation.hpp"
#include "report/properties.hpp"

namespace serialab::api {
namespace {

import::Format formatNamed(const std::string& name) {
  if (name == "plume") return import::Format::Plume;
  if (name == "jepsen-edn") return import::Format::JepsenEdn;
  if (name == "jepsen-json") return import::Format::JepsenJson;
  if (name == "jepsen-log") return import::Format::JepsenLog;
  if (name == "dbcop-json") return import::Format::DbcopJson;
  throw InputError{"There is no format “" + name +
                   "”. The formats are schedule, plume, jepsen-edn, jepsen-json, jepsen-log and dbcop-json."};
}

const import::Text& piecesOf(Request& request) {
  const import::Text& text = request.pieces ? *request.pieces : request.pieces.emplace(request.text);
  request.diagnostic = [&text](result::Diagnostic::Severity severity, const std::string& message, Span span) {
    const auto [line, column, from] = text.placeOf(span.begin);
    return result::Diagnostic{severity, message, line, column, {{from, text.placeOf(span.end).utf16Offset}}};
  };
  return text;
}

/// Takes the made-up transactions out of an order, with the compare-and-sets that it shows to have done nothing.
void hideEpilogue(const import::Log& log, analysis::Judgement& judgement) {
  auto* order = std::get_if<SerialOrder>(&judgement.finding.evidence);
  if (order == nullptr || log.epilogue.txns.empty()) return;
  IdVector<TxnId, uint8_t> isUncertainSwap(log.history.txnCount());
  for (const Step& step : log.history.steps) {
    if (!step.isWrite()) isUncertainSwap[step.txn] = step.isRead() ? 1 : 0;
  }
  // Below prefix consistency, what comes later in the order may still be read.
  bool isOver = false;
  for (Moment moment : order->moments) {
    isOver |= log.epilogue.has(moment.txn) && !moment.snapshot && implies(judgement.property, Property::Prefix);
    if (!isOver && !moment.snapshot) isUncertainSwap[moment.txn] = 0;
  }
  std::erase_if(order->moments, [&](Moment each) { return log.epilogue.has(each.txn) || isUncertainSwap[each.txn]; });
}

/// A small core as a schedule. Its text is read back and judged, so that what is said of it is what a user will get.
std::optional<report::CoreSchedule> scheduleOf(const import::Log& log, const analysis::DiagnosedCore& core) {
  const auto isMadeUp = [&](StepId id) { return log.epilogue.has(log.history.steps[id]); };
  if (!core.reconstructed || std::ranges::any_of(core.excerpt.origin, isMadeUp)) return std::nullopt;
  report::CoreSchedule schedule = report::printCore(core);
  const auto found = discrepancies(core, asWritten(notation::read(schedule.text).schedules.front()).history);
  if (!found) return std::nullopt;
  return report::withDiscrepancies(std::move(schedule), core, *found);
}

}  // namespace

result::CheckReport checkRecorded(Request& request, const RecordedOptions& given) {
  const CheckOptions& options = given.check;
  analysis::Wanted wanted{
      .properties = propertiesNamed(options.only).value_or(std::vector(isolationLevels.begin(), isolationLevels.end())),
      .width = options.width.value_or(false),
      .progress = options.progress.onProgress};
  if (request.onVerdict) {
    wanted.onVerdict = [&](Property level, Verdict verdict, verify::Opinion opinion) {
      request.onVerdict(report::idOf(level), verdict == Verdict::Holds, opinion == verify::Opinion::Accepted);
    };
  }
  const import::Text& text = piecesOf(request);
  import::Log log = import::read(text, formatNamed(options.format.value_or("")), given.initial);
  wanted.earliestFault = log.workload != import::Workload::Transactions;
  std::ranges::copy(log.notices, std::back_inserter(request.notices));
  // Each format keeps the habit of the tools that made it: Elle's plain levels leave out the order of a process.
  log.history.sessionsCount = options.sessions.value_or(import::writtenFormat(log) != import::Format::JepsenEdn);

  order::Statistics statistics;
  const check::Schedule schedule(log.history, {}, {options.budget, &statistics});
  analysis::Analysis analysis = analyzeRecording(schedule, wanted);
  for (analysis::Judgement& judgement : analysis.judgements) hideEpilogue(log, judgement);
  std::ranges::copy(report::noticesOnCores(log, schedule, analysis), std::back_inserter(request.notices));
  std::vector<std::optional<report::CoreSchedule>> schedules;
  for (const analysis::DiagnosedCore& core : analysis.cores) schedules.push_back(scheduleOf(log, core));
  result::CheckReport report =
      report::describeRecorded(text, log, schedule, analysis, schedules, options.orders.value_or(true));
  if (analysis.ranOut) report.exhaustedBudget = schedule.budget().left();
  if (options.statistics.value_or(false)) report.statistics = statistics;
  return report;
}

}  // namespace serialab::api
