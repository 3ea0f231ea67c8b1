#include <algorithm>

#include "import/log.hpp"
#include "model/groups.hpp"

namespace serialab::import {
namespace {

class Writer {
 public:
  Writer(const Log& log, std::span<const StepId> steps)
      : log_(log),
        steps_(steps),
        stepsBy_(
            history_.txnCount(), steps.size(), [&](uint32_t i) { return history_.steps[steps[i]].txn; },
            [&](uint32_t i) { return steps[i]; }),
        sessionOf_(history_.txnCount(), none) {
    for (uint32_t session = 0; session < sessions_; ++session) {
      for (TxnId txn : history_.sessions[session]) sessionOf_[txn] = session;
    }
    for (Atom name : log.sessionNames) reserve(name);
    for (const auto& [position, name] : log.abortedBy) reserve(name);
    for (StepId id : steps) {
      uint32_t& session = sessionOf_[history_.steps[id].txn];
      if (session == none) session = sessions_++;
      if (placeOf(id) != 0) lists_[history_.steps[id].item].push_back(id);
    }
    for (auto& [item, appends] : lists_) std::ranges::stable_sort(appends, {}, [&](StepId id) { return placeOf(id); });
  }

  std::string plume() const {
    std::string text;
    for (StepId id : steps_) {
      const Step& step = history_.steps[id];
      if (step.isEnd()) continue;
      text.append(step.isRead() ? "r(" : "w(") += history_.names(step.item) + "," + log_.atoms.text(log_.values[id]);
      text += "," + processOf(step) + ",";
      text += (aborts(step.txn) ? "-1" : std::to_string(history_.names.txnNumbers[step.txn])) + ")\n";
    }
    return text;
  }

  std::string dbcop() const {
    std::vector<std::string> sessions(sessions_);
    const auto json = [&](Atom atom) { return atom == nil ? "null" : log_.atoms.text(atom); };
    for (StepId id : steps_) {
      const TxnId txn = history_.steps[id].txn;
      if (id != stepsBy_[txn].front()) continue;
      std::string events;
      for (StepId each : stepsBy_[txn]) {
        const Step& step = history_.steps[each];
        if (step.isEnd()) continue;
        const std::string& key = history_.names(step.item);
        events.append(events.empty() ? "" : ", ").append(step.isRead() ? R"({"Read")" : R"({"Write")");
        events += R"(: {"variable": )" + key + R"(, "version": )" + json(log_.values[each]) + "}}";
      }
      std::string& session = sessions[sessionOf_[txn]];
      session += (session.empty() ? "[" : ",\n  ") + (R"({"events": [)" + events) + R"(], "committed": )";
      session += aborts(txn) ? "false}" : "true}";
    }
    std::string text;
    for (const std::string& session : sessions) {
      if (!session.empty()) text += (text.empty() ? "[" : ",\n ") + session + "]";
    }
    return text + "]\n";
  }

  std::string edn() const {
    // Only a read can show the order of a list. These readers overlap everyone, so they say nothing else.
    uint64_t index = std::ranges::max(history_.names.txnNumbers);
    std::string text;
    if (log_.initialValue != nil) text = "; Every key starts as " + initialValueOnOneLine() + ".\n";
    std::string ending;
    // Invocations would give real time to a history that has none.
    const bool isTimed = history_.recording->timed;
    uint32_t session = sessions_;
    for (const auto& [item, appends] : lists_) {
      const auto unread = std::ranges::find(appends, none, [&](StepId id) { return placeOf(id); });
      if (appends.size() < 2 || unread == appends.begin()) continue;
      const std::string read = ":value [" + listRead(item, *std::prev(unread)) + "]";
      ++index;
      if (isTimed) text += event("invoke", nameOf(session), index, read);
      ending += event("ok", nameOf(session++), index, read);
    }
    for (StepId id : steps_) {
      const Step& step = history_.steps[id];
      const bool isFirst = id == stepsBy_[step.txn].front();
      if ((!isFirst && step.kind != StepKind::Commit) || log_.epilogue.has(step.txn)) continue;
      const uint64_t number = history_.names.txnNumbers[step.txn];
      const std::string operations =
          log_.workload == Workload::Transactions ? ":value [" + operationsOf(step.txn) + "]" : registerOpOf(step.txn);
      if (operations.empty()) continue;
      const auto add = [&](const char* type) { text += event(type, processOf(step), number, operations); };
      const bool isOpen = !lastStep(step.txn).isEnd();
      // A process with a word for its name and nothing but :info would be taken for a nemesis.
      if (isFirst && (isTimed || isOpen)) add("invoke");
      // Only a commit has a place in real time. Any other end comes at once, since the process may go on.
      if (isFirst && (isOpen || aborts(step.txn))) add(isOpen ? "info" : "fail");
      if (step.kind == StepKind::Commit) add("ok");
    }
    return text + ending;
  }

 private:
  const Step& lastStep(TxnId txn) const { return history_.steps[stepsBy_[txn].back()]; }
  bool aborts(TxnId txn) const { return lastStep(txn).kind == StepKind::Abort; }

  void reserve(Atom name) {
    if (Atoms::isNumber(name)) unusedProcess_ = std::max(unusedProcess_, static_cast<uint64_t>(name) + 1);
  }

  /// A session that the file does not have gets a number that it does not use.
  std::string nameOf(uint32_t session) const {
    const std::vector<Atom>& names = log_.sessionNames;
    return session < names.size() ? log_.atoms.text(names[session])
                                  : std::to_string(unusedProcess_ + session - names.size());
  }

  std::string processOf(const Step& step) const {
    const auto named = aborts(step.txn) ? log_.abortedBy.find(step.position) : log_.abortedBy.end();
    return named != log_.abortedBy.end() ? log_.atoms.text(named->second) : nameOf(sessionOf_[step.txn]);
  }

  /// A string may span lines, and a comment may not.
  std::string initialValueOnOneLine() const {
    std::string value = log_.atoms.text(log_.initialValue);
    std::ranges::replace_if(value, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return value;
  }

  uint32_t placeOf(StepId id) const {
    return id == noStep || history_.recording->listPlace.empty() ? 0 : history_.recording->listPlace[id];
  }

  /// The appends up to this one. One that is aborted has no place, and says nothing of the others.
  std::string listRead(ItemId item, StepId last) const {
    std::string elements;
    for (StepId id : lists_.at(item)) {
      if (id == last || placeOf(id) > placeOf(last)) break;
      elements += log_.atoms.text(log_.values[id]) + " ";
    }
    if (last != noStep) elements += log_.atoms.text(log_.values[last]);
    return "[:r " + history_.names(item) + " [" + elements + "]]";
  }

  std::string operationsOf(TxnId txn) const {
    std::string text;
    for (StepId id : stepsBy_[txn]) {
      const Step& step = history_.steps[id];
      if (step.isEnd()) continue;
      if (!text.empty()) text += " ";
      const bool isList = lists_.contains(step.item);
      if (step.isRead() && isList) {
        text += listRead(step.item, step.source);
        continue;
      }
      const Atom value = step.isWrite()          ? log_.values[id]
                         : step.source == noStep ? log_.initialValue
                                                 : log_.values[step.source];
      text.append(step.isRead() ? "[:r " : isList ? "[:append " : "[:w ").append(history_.names(step.item));
      text.append(" ").append(log_.atoms.text(value)).append("]");
    }
    return text;
  }

  /// Empty if none of its real steps is kept. Half of a compare-and-set is a read or a write.
  std::string registerOpOf(TxnId txn) const {
    std::vector<StepId> real;
    for (StepId id : stepsBy_[txn]) {
      if (!history_.steps[id].isEnd() && !log_.epilogue.has(history_.steps[id])) real.push_back(id);
    }
    if (real.empty()) return "";
    const Step& first = history_.steps[real[0]];
    std::string value = log_.atoms.text(log_.values[real[0]]);
    if (real.size() > 1) value = "[" + value + " " + log_.atoms.text(log_.values[real[1]]) + "]";
    if (log_.workload == Workload::Registers) value = "[" + history_.names(first.item) + " " + value + "]";
    return (real.size() > 1 ? ":f :cas, :value " : first.isRead() ? ":f :read, :value " : ":f :write, :value ") + value;
  }

  static std::string event(const char* type, const std::string& process, uint64_t index,
                           const std::string& operations) {
    return std::string("{:type :") + type + ", :process " + process + ", :index " + std::to_string(index) + ", " +
           operations + "}\n";
  }

  const Log& log_;
  const History& history_ = log_.history;
  std::span<const StepId> steps_;
  Groups<TxnId, StepId> stepsBy_;
  IdVector<TxnId, uint32_t> sessionOf_;
  uint32_t sessions_ = history_.sessions.size();
  uint64_t unusedProcess_ = 0;
  ankerl::unordered_dense::map<ItemId, std::vector<StepId>> lists_;
};

}  // namespace

Format writtenFormat(const Log& log) {
  return log.format == Format::Plume || log.format == Format::DbcopJson ? log.format : Format::JepsenEdn;
}

std::string write(const Log& log, std::span<const StepId> steps) {
  const Writer writer(log, steps);
  return log.format == Format::Plume ? writer.plume() : log.format == Format::DbcopJson ? writer.dbcop() : writer.edn();
}

}  // namespace serialab::import
