#include <algorithm>

#include "import/forms.hpp"
#include "import/unlinked_log.hpp"
#include "model/characters.hpp"
#include "model/diagnostic.hpp"
#include "model/groups.hpp"

namespace serialab::import {
namespace {

constexpr uint64_t mostSmall = 1 << 21;

/// The value that the whole of a text spells, if it does.
std::optional<Atom> soleValueIn(std::string_view spelled, Format format, Atoms& atoms) try {
  const Text text(spelled);
  Forms forms(text, format, 0);
  Atom value{};
  const bool isWhole = forms.whole([&] {
    forms.peek();
    return forms.position() == 0 && forms.atom(value, atoms) && forms.position() == text.size();
  });
  return isWhole ? std::optional(value) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

Atom initialValueNamed(std::string_view spelled, Log& log) {
  spelled.remove_prefix(std::min(spelled.find_first_not_of(" \t"), spelled.size()));
  spelled = spelled.substr(0, spelled.find_last_not_of(" \t") + 1);
  const std::optional<Atom> value = soleValueIn(spelled, log.format, log.atoms);
  if (log.format == Format::Plume && value != Atom{0})
    throw InputError{"In Plume text every key starts at 0, so it takes no other initial value."};
  // A string that has lost its quotes, as in a shell, would match nothing in the file.
  const bool isBareWord =
      value && value != nil && spelled != "true" && spelled != "false" && spelled.find_first_of("\"-0123456789") != 0;
  if (value && !(isJson(log.format) && isBareWord)) return *value;
  throw InputError{
      "The initial value " + quoted(spelled) + " is not one value of a register. Spell it as the file does, " +
      (isJson(log.format) ? R"(such as 0, null or "a" with its quotes.)" : R"(such as 0, nil, :a or "a".)")};
}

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
  return "“" + std::string(wholeCharacters(word, 0, longest)) + (word.size() > longest ? "…”" : "”");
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

bool takesInitialValue(const Log& log) {
  return log.format != Format::Plume && !log.readsLists && log.history.recording->listPlace.empty();
}

Log read(const Text& text, Format format, const std::optional<std::string>& initial) try {
  UnlinkedLog unlinked{{format}};
  unlinked.log.history.recording.emplace();
  if (initial) unlinked.initialValue = initialValueNamed(*initial, unlinked.log);
  (format == Format::Plume ? readPlume : format == Format::DbcopJson ? readDbcop : readJepsen)(text, unlinked);
  if (initial && (unlinked.hasLists() || unlinked.log.readsLists))
    throw InputError{"An initial value is for registers. This history has lists, which always start empty."};
  unlinked.log.initialValue = unlinked.initialValue;
  std::ranges::stable_sort(unlinked.log.notices, {}, [](const Notice& notice) { return notice.span.begin; });
  link(unlinked);
  if (unlinked.log.workload != Workload::Transactions) addEpilogue(unlinked);
  return std::move(unlinked.log);
} catch (InputError& error) {
  error.span.end = std::min<size_t>(error.span.end, text.size());  // The place may be the end of the file.
  throw;
}

}  // namespace serialab::import
