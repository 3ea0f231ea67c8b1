#include "explore/questions.hpp"

#include <algorithm>
#include <set>

#include "check/conflicts.hpp"
#include "check/marking.hpp"
#include "explore/aborts.hpp"
#include "explore/random.hpp"

namespace serialab::explore {
namespace {

using Asked = ExerciseQuestion::Kind;

template <class T>
void sortUniquely(std::vector<T>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

/// Who has the last write of the item to arrive before the read: noTxn if nobody, and the reader if it has any.
TxnId lastWriterBefore(const sim::Plan& plan, sim::OpId read) {
  TxnId writer = noTxn;
  for (sim::OpId op : plan.schedule) {
    if (op == read || writer == plan[read].txn) break;
    if (plan.statement(op).writes() && plan.statement(op).item == plan.statement(read).item) writer = plan[op].txn;
  }
  return writer;
}

/// MySQL goes by weights, so it may abort a transaction that was already waiting, or let a later waiter go first.
/// And a sheet says that a retry goes on until the commit, but SnapChain may give up.
bool mayNeedUnstatedRule(const protocol::Setup& setup) { return setup.retry || setup.type->id == "mysql"; }

bool needsUnstatedRule(const protocol::Run& run) {
  if (!mayNeedUnstatedRule(run.setup)) return false;
  const auto isGivenUp = [](const Aborts::Final& abort) { return abort.rule->id != "requested"; };
  if (run.setup.retry && std::ranges::any_of(Aborts(run.sim).final, isGivenUp)) return true;
  if (run.setup.type->id != "mysql") return false;
  std::set<ItemId> awaited;
  for (sim::OpId op : run.plan.schedule) {
    if (run.sim.waited(op) && !awaited.insert(run.plan.statement(op).item).second) return true;
  }
  return std::ranges::any_of(run.sim.log(), [&](const sim::LogEntry& entry) {
    return entry.kind == StepKind::Abort && run.sim.waited(entry.op);
  });
}

std::optional<ExerciseAnswer> answerOfRun(Asked kind, const protocol::Run& run) {
  const sim::Simulation& sim = run.sim;
  if (needsUnstatedRule(run)) return std::nullopt;
  if (kind == Asked::CommitsAll) return ExerciseAnswer{sim.aborts().empty()};
  if (kind == Asked::Deadlocks) return ExerciseAnswer{Aborts(sim).hasDeadlock()};
  ExerciseAnswer answer;
  if (kind == Asked::Version || kind == Asked::EachVersion) {
    answer.yes = true;
    for (uint32_t read : askedReads(kind, run)) {
      answer.txns.push_back(writerSeenAt(sim, read));
      answer.yes &= answer.txns.back() == lastWriterBefore(run.plan, sim.log()[read].op);
    }
    return answer.txns.empty() ? std::nullopt : std::optional(answer);
  }
  if (kind == Asked::ReadsFrom) {
    for (uint32_t entry = 0; entry < sim.log().size(); ++entry) {
      if (readFrom(sim, entry) != noTxn)
        answer.pairs.push_back({readFrom(sim, entry), run.plan[sim.log()[entry].op].txn});
    }
  } else if (kind == Asked::WhoAborts) {
    for (const auto& [txn, rule] : sim.aborts()) answer.txns.push_back(txn);
  } else {
    for (TxnId txn : run.plan.txns.ids()) {
      if (sim.waited(txn)) answer.txns.push_back(txn);
    }
    if (kind == Asked::Waits) return ExerciseAnswer{!answer.txns.empty()};
  }
  sortUniquely(answer.txns);
  sortUniquely(answer.pairs);
  return answer;
}

}  // namespace

bool ExerciseQuestion::operator==(const ExerciseQuestion& other) const {
  const auto words = [](const ExerciseQuestion& question) { return question.setup ? question.setup->words() : ""; };
  return kind == other.kind && property == other.property && anomaly == other.anomaly && words(*this) == words(other);
}

bool ExerciseQuestion::isAlwaysAnswered() const {
  if (setup) return !isOfVersions() && !mayNeedUnstatedRule(*setup);
  return (kind != Kind::Property && kind != Kind::Order) || property == Property::Csr;
}

const Program& Examiner::program() {
  if (!program_) program_ = plainProgram(schedule_);
  return *program_;
}

check::Checker& Examiner::checker() {
  if (!checker_) checker_.emplace(history_.emplace(asWritten(program()).history), program().conventions);
  return *checker_;
}

const protocol::Run& Examiner::runUnder(const protocol::Setup& setup) {
  for (const protocol::Run& run : runs_) {
    if (run.setup.type == setup.type && run.setup.choices == setup.choices && run.setup.retry == setup.retry)
      return run;
  }
  return runs_.emplace_front(program(), setup, 0);
}

ExerciseAnswer Examiner::answerOfGraph(Asked kind) {
  ExerciseAnswer answer;
  for (const Precedence& edge : check::allConflicts(checker().schedule()).value_or(check::Precedences{}))
    answer.pairs.push_back({edge.before.txn, edge.after.txn});
  sortUniquely(answer.pairs);
  if (kind == Asked::Edges) return answer;

  // Warshall's closure, with a bit for each of the few transactions.
  IdVector<TxnId, uint32_t> reached(program().transactions.size());
  const auto bit = [](TxnId txn) { return 1U << indexOf(txn); };
  for (const auto [before, after] : std::exchange(answer.pairs, {})) reached[before] |= bit(after);
  for (TxnId through : reached.ids()) {
    for (uint32_t& set : reached) set |= (set & bit(through)) != 0 ? reached[through] : 0;
  }
  for (TxnId txn : reached.ids()) {
    if ((reached[txn] & bit(txn)) != 0) answer.txns.push_back(txn);
  }
  return answer;
}

std::optional<ExerciseAnswer> Examiner::answer(const ExerciseQuestion& question) {
  if (question.setup) return answerOfRun(question.kind, runUnder(*question.setup));
  switch (question.kind) {
    case Asked::Abort:
      return ExerciseAnswer{std::ranges::count(schedule_, StatementKind::Abort, &PlainStep::kind) > 0};
    case Asked::Anomaly:
      return ExerciseAnswer{
          std::ranges::count(check::findAnomalies(checker()).found, question.anomaly, &check::Anomaly::kind) > 0};
    case Asked::Cycle:
    case Asked::Edges:
      return answerOfGraph(question.kind);
    default:
      const Verdict verdict = checker().verdict(question.property);
      if (verdict == Verdict::Violated) return ExerciseAnswer{false};
      if (verdict != Verdict::Holds) return std::nullopt;
      return question.kind == Asked::Order ? ExerciseAnswer{true, checker().order(question.property)}
                                           : ExerciseAnswer{true};
  }
}

std::vector<uint32_t> askedReads(Asked kind, const protocol::Run& run) {
  const sim::Simulation& sim = run.sim;
  std::vector<uint32_t> reads;
  uint32_t lastWithChoice = none;
  for (uint32_t entry = 0; entry < sim.log().size(); ++entry) {
    const sim::LogEntry& read = sim.log()[entry];
    const TxnId reader = run.plan[read.op].txn;
    if (read.kind != StepKind::Read || sim[reader].status != sim::Status::Committed || sim[reader].attempts > 1)
      continue;
    reads.push_back(entry);
    const TxnId writer = lastWriterBefore(run.plan, read.op);
    if (writer != noTxn && writer != reader) lastWithChoice = entry;
  }
  if (lastWithChoice == none) return {};
  if (kind == Asked::Version) return {lastWithChoice};
  const auto isRead = [&](sim::OpId op) { return run.plan.statement(op).kind == StatementKind::Read; };
  if (std::ssize(reads) != std::ranges::count_if(run.plan.schedule, isRead)) return {};
  std::ranges::sort(reads, {}, [&](uint32_t entry) { return sim.position(sim.log()[entry].op); });
  return reads;
}

TxnId writerSeenAt(const sim::Simulation& sim, uint32_t read) {
  const uint32_t source = sim.log()[read].source;
  return source == none ? noTxn : sim.plan()[sim.log()[source].op].txn;
}

TxnId readFrom(const sim::Simulation& sim, uint32_t entry) {
  const TxnId reader = sim.plan()[sim.log()[entry].op].txn;
  if (sim.log()[entry].kind != StepKind::Read || entry < sim[reader].firstEntry) return noTxn;
  return writerSeenAt(sim, entry) == reader ? noTxn : writerSeenAt(sim, entry);
}

std::vector<std::vector<TxnId>> ordersToChooseFrom(std::vector<TxnId> txns) {
  size_t wanted = 1;
  for (size_t factor = 2; factor <= std::min<size_t>(txns.size(), 4); ++factor) wanted *= factor;
  std::set<std::vector<TxnId>> orders;
  for (Random random(1); orders.size() < wanted; random.shuffle(txns)) orders.insert(txns);
  return {orders.begin(), orders.end()};
}

bool takesOrder(Property property) {
  using enum Property;
  return property == Csr || property == Vsr || property == Fsr || property == CvRules || property == Serializable;
}

bool showsProperty(const check::Schedule& schedule, Property property, const std::vector<TxnId>& order) {
  if (property == Property::Csr)
    return !check::markConflictOrder(schedule, check::allConflicts(schedule).value_or(check::Precedences{}), order);
  if (isLevel(property)) return !check::markPartialOrder(schedule, property, std::span(&order, 1));
  return !check::markViewOrder(schedule, property, order);
}

}  // namespace serialab::explore
