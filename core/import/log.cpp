#include <algorithm>

#include "import/forms.hpp"
#include "import/unlinked_log.hpp"
#include "model/diagnostic.hpp"
#include "model/groups.hpp"

namespace serialab::import {
namespace {

constexpr uint64_t mostSmall = 1 << 21;

}  // namespace

Atom Atoms::of(std::string_view token) {
  const size_t first = token.starts_with('-') || token.starts_with('+') ? 1 : 0;
  uint64_t number = 0;
  size_t end = first;
  for (; end < token.size() && token[end] >= '0' && token[end] <= '9'; ++end) number = 10 * number + (token[end] - '0');
  // In EDN, 5, +5 and 5N are one number, as are 0 and -0.
  if (end > first && (end == token.size() || token.substr(end) == "N")) {
    if (end - first <= mostPlainDigits && (token[0] != '-' || number == 0)) return Atom{number};
    token = token.substr(0, end).substr(token[0] == '+' ? 1 : 0);
  }
  auto entry = others_.find(token);
  if (entry == others_.end()) entry = others_.insert(std::string(token)).first;
  return Atom{firstOther + (entry - others_.begin())};
}

std::string Atoms::text(Atom atom) const {
  const auto code = static_cast<uint64_t>(atom);
  if (isNumber(atom)) return std::to_string(code);
  return atom == nil ? "nil" : others_.values()[code - firstOther];
}

uint32_t& Numbering::slotOf(uint64_t code) {
  if (code >= mostSmall) return large_.try_emplace(code, none).first->second;
  small_.resize(std::min(2 * code + 1, mostSmall), none);
  return small_[code];
}

void UnlinkedLog::addItem(Atom key) {
  log.history.names.items.push_back({log.atoms.text(key)});
  isList.push_back(0);
}

void RepeatedNotice::report(Log& log, std::string message) const {
  if (count_ > 1) message += " It is the first of " + std::to_string(count_) + ".";
  if (count_ > 0) log.notices.push_back({std::move(message), {first_, first_ + 1}});
}

std::string quoted(std::string_view word) {
  constexpr size_t longest = 60;
  return "“" + std::string(word.substr(0, longest)) + (word.size() > longest ? "…”" : "”");
}

void refuse(size_t at, std::string message) {
  throw InputError{std::move(message), {static_cast<uint32_t>(at), static_cast<uint32_t>(at + 1)}};
}

void refuseMoreSteps(size_t at) {
  refuse(at, "This history has more steps than the limit of " + std::to_string(mostSteps) + ".");
}

void interleaveSessions(History& history) {
  std::vector<uint64_t> byProgress;
  for (const std::vector<TxnId>& session : history.sessions) {
    for (uint64_t i = 0; i < session.size(); ++i)
      byProgress.push_back(((2 * i + 1) << 31) / session.size() << 32 | indexOf(session[i]));
  }
  std::ranges::sort(byProgress);
  IdVector<TxnId, TxnId> renamed(history.txnCount());
  const IdVector<TxnId, uint64_t> numbers = std::exchange(history.names.txnNumbers, {});
  for (uint64_t entry : byProgress) {
    const TxnId txn{static_cast<uint32_t>(entry)};
    renamed[txn] = history.names.txnNumbers.add(numbers[txn]);
  }
  for (Step& step : history.steps) step.txn = renamed[step.txn];
  for (std::vector<TxnId>& session : history.sessions) {
    for (TxnId& txn : session) txn = renamed[txn];
  }
}

std::string stepAt(const Text& text, Format format, uint32_t position) {
  Forms forms(text, format, position);
  if (std::string_view line; format == Format::JepsenLog && forms.nextLine(line))
    return std::string(forms.startsCollection() ? forms.form() : line);
  return std::string(forms.whole([&] {
    std::string step(forms.form());
    // To EDN, r(1,2,3,4) is a word and a list.
    if (format == Format::Plume) step += forms.form();
    return step;
  }));
}

Log read(const Text& text, Format format) try {
  UnlinkedLog unlinked{{format}};
  unlinked.log.history.recording.emplace();
  (format == Format::Plume ? readPlume : format == Format::DbcopJson ? readDbcop : readJepsen)(text, unlinked);
  std::ranges::stable_sort(unlinked.log.notices, {}, [](const Notice& notice) { return notice.span.begin; });
  link(unlinked);
  if (unlinked.log.workload != Workload::Transactions) addEpilogue(unlinked);
  return std::move(unlinked.log);
} catch (InputError& error) {
  error.span.end = std::min<size_t>(error.span.end, text.size());  // The place may be the end of the file.
  throw;
}

}  // namespace serialab::import
