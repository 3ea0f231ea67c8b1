#include "report/recorded.hpp"

#include <algorithm>
#include <cctype>

#include "report/describe.hpp"
#include "report/quotations.hpp"

namespace serialab::report {
namespace {

using analysis::Judgement;
using analysis::Symptom;
using FlawKind = import::ReadFlaw::Kind;

std::string spellingOf(const import::Log& log, import::Atom value) {
  return isJson(log.format) && value == import::nil ? "null" : shortened(log.atoms.text(value));
}

/// As it is typed in a shell, if that takes no more than quotes.
std::string initialOption(const std::string& value) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == ':' || c == '.' || c == '-'; };
  if (value.find('\'') != std::string::npos || value.find("…") != std::string::npos) return "--initial";
  // After a space, a negative number would be taken for another option.
  const std::string option = value.starts_with('-') ? "--initial=" : "--initial ";
  return option + (std::ranges::all_of(value, isPlain) ? value : "'" + value + "'");
}

/// Whether nothing that has ended before the read begins shows its key with another value.
bool maySeeInitialState(const import::Log& log, StepId read) {
  const History& history = log.history;
  const Step& own = history.steps[read];
  IdVector<TxnId, uint8_t> showsOther(history.txnCount());
  for (StepId id : history.steps.ids()) {
    const Step& step = history.steps[id];
    if (step.txn == own.txn || !history.recording->timed) break;
    if (step.item == own.item && log.values[id] != log.values[read]) showsOther[step.txn] = 1;
    if (step.kind == StepKind::Commit && showsOther[step.txn] != 0) return false;
  }
  return true;
}

/// To follow a sentence about the read. Empty if the file shows that its key did not start with what it reads.
std::string initialValueHint(const import::Log& log, StepId read) {
  const auto seesInitial = [&](const Step& step) {
    return step.isRead() && step.source == noStep && !log.epilogue.has(step);
  };
  const auto& steps = log.history.steps;
  const auto isOfKey = [&](const Step& step) { return seesInitial(step) && step.item == steps[read].item; };
  if (std::ranges::any_of(steps, isOfKey) || !maySeeInitialState(log, read)) return "";
  const std::string value = spellingOf(log, log.values[read]);
  const std::string assumed = " Every key is taken to start as " + spellingOf(log, log.initialValue) + ".";
  if (!takesInitialValue(log) || std::ranges::any_of(steps, seesInitial))
    return assumed + " If this one started with " + value + ", add a first write of that value.";
  return assumed + " If they start as " + value + ", give that as the initial value (" + initialOption(value) + ").";
}

/// Whether the history may be at odds with what is assumed of a register, rather than with a level.
std::optional<std::string> doubtAbout(const import::Log& log, const check::Schedule& whole, StepId read) {
  const History& history = log.history;
  const Step& step = history.steps[read];
  const auto beginOf = [&](StepId id) { return whole.stepsBy[history.txnOf(id)].front(); };
  const auto endsBefore = [&](StepId first, StepId second) {
    const StepId end = whole.stepsBy[history.txnOf(first)].back();
    return history.steps[end].kind == StepKind::Commit && end < beginOf(second);
  };
  if (log.values[read] == import::nil) {
    const auto isWrite = [&](StepId id) { return history.steps[id].isWrite() && history.steps[id].item == step.item; };
    if (log.workload == import::Workload::Transactions || std::ranges::any_of(whole.stepsBy[step.txn], isWrite))
      return std::nullopt;
    for (StepId id : history.steps.ids()) {
      if (isWrite(id) && endsBefore(id, read))
        return "This read of nil follows a completed write, and counts as seeing the register empty. Knossos accepts "
               "a read of nil in any state. If nil means that the read got no answer, record it as :fail.";
    }
    return std::nullopt;
  }
  const uint32_t set = history.sourceSetOf(read);
  const auto sources = set == none ? std::span(&step.source, 1) : std::span(history.recording->sourceSets[set]);
  const auto isTooLate = [&](StepId write) {
    return write != noStep && history.txnOf(write) != history.recording->standIn && endsBefore(read, write) &&
           (history.recording->listPlace.empty() || history.recording->listPlace[write] == 0);
  };
  if (!std::ranges::all_of(sources, isTooLate)) return std::nullopt;
  const std::string start = "This read of " + spellingOf(log, log.values[read]);
  const std::string hint = initialValueHint(log, read);
  // The steps of one that fails stand at the end, whenever it ran.
  if (whole.aborts(history.txnOf(sources.front())))
    return hint.empty() ? std::nullopt : std::optional(start + " is of a value that only a failed write has." + hint);
  return start + " ends before any write of that value begins." + hint;
}

/// A level need only name the one that it follows from, if that is shown too. `serializable` always speaks for itself.
Detail detailOf(const Judgement& judgement, const analysis::Judgements& all, bool listsOrder) {
  const std::optional<Property> basis = judgement.finding.basis;
  if (judgement.property != Property::Serializable && basis && all.on(*basis) != nullptr) return Detail::BasisOnly;
  return listsOrder ? Detail::Full : Detail::NoListing;
}

/// Of a register, serializability promises next to nothing, and linearizability is the question.
void headlineLinearizability(const analysis::Judgements& judgements, result::Findings& findings) {
  const auto strict = findings.properties.find(Property::StrictSerializable);
  if (!findings.headline || findings.headline->verdict != Verdict::Holds || strict == findings.properties.end()) return;
  const Verdict verdict = strict->second.verdict;
  if (verdict == Verdict::NotApplicable) return;
  const char* title = verdict == Verdict::Holds      ? "Linearizable"
                      : verdict == Verdict::Violated ? "Not linearizable"
                                                     : "Serializable, but too hard to decide in real time";
  // Where the verdict follows from a weaker level's, its own reason only names that level.
  const Property basis =
      judgements.on(Property::StrictSerializable)->finding.basis.value_or(Property::StrictSerializable);
  const auto explained = findings.properties.find(basis);
  const bool isInherited = basis != Property::StrictSerializable && explained != findings.properties.end();
  findings.headline = {
      result::Headline::Subject::StrictSerializable, verdict, title,
      isInherited ? "It is not sequentially consistent either. " + explained->second.reason : strict->second.reason};
}

/// Puts a violating core in the terms of the file that it came from.
class CoreText {
 public:
  CoreText(const import::Text& file, const import::Log& log, const analysis::DiagnosedCore& core)
      : text_(file), log_(log), core_(core), excerpt_(core.excerpt.history, {}), words_(Words::ofFile(excerpt_)) {
    if (core.symptom == Symptom::UnexplainedRead)
      flaw_ = &*std::ranges::find(log_.flaws, excerpt_[core.read].position, &import::ReadFlaw::read);
  }

  result::Property describe(const Judgement& judgement, Detail detail) const {
    result::Property property = describeJudgement(words_, judgement, detail);
    if (flaw_ != nullptr && detail != Detail::BasisOnly) property.reason = flawReason();
    return property;
  }

  /// Starting with the one that best explains it.
  std::vector<result::Anomaly> anomalies() const;
  /// Without the anomaly, the schedule and `violates`.
  result::Core describe() const;

 private:
  std::string flawReason() const;
  std::string rollbackReason() const;
  AnomalyInfo symptomInfo() const;
  /// Whether the step is needed, besides the read, to see what is wrong with that.
  bool showsFlaw(const Step& step) const;
  std::vector<result::QuotedTransaction> transactions() const;

  const import::Text& text_;
  const import::Log& log_;
  const analysis::DiagnosedCore& core_;
  check::Schedule excerpt_;
  Words words_;
  const import::ReadFlaw* flaw_ = nullptr;
};

std::string CoreText::flawReason() const {
  const Step& read = excerpt_[core_.read];
  const std::string value = spellingOf(log_, flaw_->value);
  const uint64_t otherLine = flaw_->other == none ? 0 : text_.placeOf(flaw_->other).line;
  const auto say = [&](std::string_view pattern) { return words_.say(pattern, read.txn, read.item, value, otherLine); };
  switch (flaw_->kind) {
    case FlawKind::Repeated:
      return say("{0} reads a list with {2} twice from {1}, though {2} is appended to it once.");
    case FlawKind::Diverging:
      return say(
          "{0} reads a list from {1} that neither begins nor continues the one read on line {3}. No one order of the "
          "appends gives both.");
    case FlawKind::OutOfOrder:
      return say(
          "{0} reads {2} in the list of {1}, but not after what the same transaction had appended before it, on line "
          "{3}.");
    case FlawKind::MissesAppend:
      return say("{0} appends {2} to {1}, and then reads a list that does not end in its own appends.");
    case FlawKind::Unwritten:
      break;
  }
  const bool hasLists = !log_.history.recording->listPlace.empty();
  const std::string hint = hasLists ? "" : initialValueHint(log_, core_.excerpt.origin[core_.read]);
  return say("{0} reads {2} from {1}, but no transaction writes that value there.") + hint;
}

/// To follow a sentence about an aborted read. Empty if the file says that the writer aborts.
std::string CoreText::rollbackReason() const {
  const auto* bad = std::get_if<BadRead>(&core_.finding.evidence);
  if (bad == nullptr || bad->source == noStep) return "";
  const TxnId writer = log_.history.txnOf(core_.excerpt.origin[bad->source]);
  const auto rollback = std::ranges::find(log_.rollbacks, writer, &import::Rollback::txn);
  if (rollback == log_.rollbacks.end()) return "";
  const auto lineOf = [&](uint32_t position) { return std::to_string(text_.placeOf(position).line); };
  const std::string sentence = " Its outcome is not recorded, but the list on line " + lineOf(rollback->seenAt);
  if (rollback->missingAt == none) return sentence + " has an append of its without the one before.";
  return sentence + " has its append where the one on line " + lineOf(rollback->missingAt) +
         (rollback->rival == noTxn ? " has a committed one."
                                   : " has " + log_.history.names(rollback->rival) + "'s, so one of the two aborts.");
}

AnomalyInfo CoreText::symptomInfo() const {
  switch (core_.symptom) {
    case Symptom::UnexplainedRead:
      if (flaw_->kind == FlawKind::Unwritten) return {"unwritten-value", "Value that nobody wrote"};
      if (flaw_->kind != FlawKind::MissesAppend) return {"impossible-list", "Impossible list"};
      [[fallthrough]];
    case Symptom::MissedOwnWrite:
      return {"missed-own-write", "Missed own write"};
    case Symptom::OwnLaterWrite:
      return {"own-later-write", "Read of its own later write"};
    case Symptom::RealTime:
      return {"real-time-order", "Broken real-time order"};
    case Symptom::Session:
      return {"session-order", "Broken session order"};
    case Symptom::Rollback:
      return infoOf(check::AnomalyKind::G1a);
    case Symptom::DifferingRead:
      return infoOf(check::AnomalyKind::NonRepeatableRead);
    case Symptom::WriteCycle:
      return infoOf(check::AnomalyKind::G0);
    default:
      return {"no-order", "No possible order"};
  }
}

std::vector<result::Anomaly> CoreText::anomalies() const {
  std::vector<result::Anomaly> list;
  if (!core_.anomalies.empty()) {
    const check::Schedule reconstructed(*core_.reconstructed, {});
    for (const analysis::ClassifiedAnomaly& anomaly : core_.anomalies) {
      list.push_back(describeAnomaly(Words::ofFile(reconstructed), anomaly));
      if (anomaly.kind == check::AnomalyKind::G1a) list.back().sentence += rollbackReason();
    }
    return list;
  }
  std::string sentence = describe({core_.level, core_.finding, core_.opinion}, Detail::NoListing).reason;
  if (core_.symptom == Symptom::Rollback)
    sentence += " So one of these whose outcome is not recorded aborts, and yet its append is read.";
  if (core_.symptom == Symptom::DifferingRead)
    sentence = words_.say("{} reads {} twice, and sees two values.", words_.txn(core_.read), words_.item(core_.read));
  list.push_back(describeAnomaly(symptomInfo(), sentence, core_.tolerance, log_.history));
  for (const result::QuotedTransaction& txn : transactions()) list.back().transactions.push_back(txn.name);
  return list;
}

bool CoreText::showsFlaw(const Step& step) const {
  if (flaw_->kind != FlawKind::MissesAppend) return step.position == flaw_->other;
  const Step& read = log_.history.steps[core_.excerpt.origin[core_.read]];
  return step.isWrite() && step.txn == read.txn && step.item == read.item && step.position < read.position;
}

std::vector<result::QuotedTransaction> CoreText::transactions() const {
  if (!core_.reconstructed) return {};
  const TxnId standIn = log_.history.recording->standIn;
  std::vector<StepId> shown;
  for (StepId id : core_.excerpt.origin) {
    if (log_.history.steps[id].txn != standIn && !log_.epilogue.has(log_.history.steps[id])) shown.push_back(id);
  }
  for (StepId id : flaw_ != nullptr ? log_.history.steps.ids() : IdRange<StepId>{}) {
    const Step& step = log_.history.steps[id];
    if (step.txn != standIn && showsFlaw(step)) shown.push_back(id);
  }
  std::ranges::copy(core_.readsOfListOrders, std::back_inserter(shown));
  sortBy(shown, [&](StepId id) { return log_.history.steps[id].isEnd() ? none : log_.history.steps[id].position; });

  std::vector<result::QuotedTransaction> list;
  for (StepId id : shown) {
    const Step& step = log_.history.steps[id];
    const std::string name = log_.history.names(step.txn);
    auto txn = std::ranges::find(list, name, &result::QuotedTransaction::name);
    if (txn == list.end()) txn = list.insert(txn, {name});
    txn->aborted |= step.kind == StepKind::Abort;
    // The read and the write of a compare-and-set are one operation of the file.
    if (step.isEnd() || (!txn->steps.empty() && log_.workload != import::Workload::Transactions)) continue;
    txn->steps.push_back(quoteStep(text_, log_, id));
  }
  return list;
}

result::Core CoreText::describe() const {
  using enum result::Core::File::Extension;
  result::Core core{.level = core_.level, .minimal = core_.isMinimal, .transactions = transactions()};
  core.transactionCount = core_.reconstructed ? core.transactions.size() : excerpt_.history.txnCount();
  const import::Format format = import::writtenFormat(log_);
  const auto extension = format == import::Format::Plume ? Txt : format == import::Format::DbcopJson ? Json : Edn;
  if (flaw_ == nullptr) core.file = {extension, import::write(log_, core_.excerpt.origin)};
  return core;
}

}  // namespace

std::vector<Notice> noticesOnCores(const import::Log& log, const check::Schedule& schedule,
                                   const analysis::Analysis& analysis) {
  std::vector<Notice> notices;
  for (const analysis::DiagnosedCore& core : analysis.cores) {
    if (!log.history.recording->timed || !core.reconstructed) continue;
    for (StepId id : core.excerpt.origin) {
      const Step& step = log.history.steps[id];
      if (!step.isRead() || log.epilogue.has(step)) continue;
      const std::optional<std::string> doubt = doubtAbout(log, schedule, id);
      if (doubt && std::ranges::count(notices, *doubt, &Notice::message) == 0)
        notices.push_back({*doubt, {step.position, step.position + 1}});
    }
  }
  return notices;
}

result::CheckReport describeRecorded(const import::Text& file, const import::Log& log, const check::Schedule& schedule,
                                     const analysis::Analysis& analysis,
                                     std::span<const std::optional<CoreSchedule>> schedules, bool listsOrders) {
  const History& history = schedule.history;
  const analysis::Judgements& judgements = analysis.judgements;
  const Words words = Words::ofFile(schedule);
  result::CheckReport report{};
  result::Recorded& recorded = report.recorded.emplace(result::Recorded{
      .format = log.format,
      .sessions = static_cast<uint32_t>(history.sessions.size()),
      .aborted = log.aborted,
      .dropped = log.dropped,
      .sessionOrder = history.sessionsCount,
      .realTimeOrder = history.recording->timed && judgements.on(Property::StrictSerializable) != nullptr,
      .registerOperations = log.workload != import::Workload::Transactions});
  if (takesInitialValue(log) && log.initialValue != import::nil) recorded.initial = spellingOf(log, log.initialValue);
  report.schedule.timeline.stepCount =
      std::ranges::count_if(history.steps, [&](const Step& step) { return !step.isEnd() && !log.epilogue.has(step); });
  report.schedule.timeline.transactionCount = log.committed;

  result::Findings& findings = report.schedule.findings;
  std::vector<result::Anomaly>& anomalies = findings.anomalies.emplace();
  for (const Judgement& each : judgements) {
    if (each.core == none)
      findings.properties[each.property] = describeJudgement(words, each, detailOf(each, judgements, listsOrders));
  }
  for (uint32_t index = 0; index < analysis.cores.size(); ++index) {
    const CoreText text(file, log, analysis.cores[index]);
    result::Core core = text.describe();
    for (const Judgement& each : judgements) {
      if (each.core == index)
        findings.properties[each.property] = text.describe(each, detailOf(each, judgements, false));
      if (each.core != none && analysis.cores[index].settles(each.property, history))
        core.violates.push_back(each.property);
    }
    if (schedules[index]) {
      core.schedule = schedules[index]->text;
      core.scheduleDifferences = schedules[index]->differences;
    }
    const std::vector<result::Anomaly> own = text.anomalies();
    core.anomaly = own.front();
    for (const result::Anomaly& anomaly : own) {
      if (std::ranges::count(anomalies, anomaly.id, &result::Anomaly::id) == 0) anomalies.push_back(anomaly);
    }
    if (index == 0)
      recorded.core = std::move(core);
    else
      append(recorded.otherCores, std::move(core));
  }
  if (const TxnId txn = analysis.earliestFault; txn != noTxn)
    recorded.unlinearizable = {history.names(txn), false, {quoteStep(file, log, schedule.stepsBy[txn].front())}};
  if (analysis.width) findings.width = analysis.width->chains.size();
  findings.headline = describeHeadline(words, analysis, findings);
  if (recorded.registerOperations) headlineLinearizability(judgements, findings);
  return report;
}

}  // namespace serialab::report
