#include "report/quotations.hpp"

#include <algorithm>

#include "report/phrases.hpp"

namespace serialab::report {
namespace {

/// An indented file spreads one step over many lines.
std::string onOneLine(std::string_view text) {
  std::string line;
  while (true) {
    const size_t end = text.find_first_of("\r\n");
    line += text.substr(0, end);
    const size_t next = text.find_first_not_of(" \t\r\n", end);
    if (next == std::string_view::npos) break;
    if (!line.ends_with('[') && text[next] != ']') line += ' ';
    text.remove_prefix(next);
  }
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::string stepText(const import::Text& file, const import::Log& log, uint32_t position) {
  return onOneLine(import::stepAt(file, log.format, position));
}

/// An operation's function and value may stand anywhere in its map.
std::string tellingEntries(const import::Text& file, const import::Log& log, uint32_t position) {
  std::string text;
  bool wasLeftOut = false;
  for (const std::string& entry : import::tellingEntriesAt(file, log.format, position)) {
    if (std::exchange(wasLeftOut, entry.empty()) && entry.empty()) continue;
    text.append(text.empty() ? "{" : ", ").append(entry.empty() ? "…" : shortened(onOneLine(entry)));
  }
  return text + "}";
}

/// Where a read of a list last has this element. npos if it does not.
size_t placeOfElement(std::string_view read, const std::string& element) {
  const auto isBorder = [&](size_t at) { return std::string_view(" ,[]()").find(read[at]) != std::string_view::npos; };
  const auto isWhole = [&](size_t at) {
    return isBorder(at - 1) && at + element.size() < read.size() && isBorder(at + element.size());
  };
  size_t at = read.rfind(element);
  while (at != std::string_view::npos && at > 0 && !isWhole(at)) at = read.rfind(element, at - 1);
  return at == 0 ? std::string_view::npos : at;
}

/// The place of what is wrong with a read of a list. If two disagree, they do so at the same place in both.
size_t placeOfFault(const import::Text& file, const import::Log& log, const Step& read, std::string_view text) {
  const auto against = std::ranges::find(log.flaws, read.position, &import::ReadFlaw::other);
  if (against != log.flaws.end())
    return placeOfElement(stepText(file, log, against->read), log.atoms.text(against->value));
  return read.source == noStep ? std::string_view::npos : placeOfElement(text, log.atoms.text(log.values[read.source]));
}

std::string briefStep(const import::Text& file, const import::Log& log, const Step& step) {
  std::string text = stepText(file, log, step.position);
  if (text.size() <= longestUncut) return text;
  if (log.workload != import::Workload::Transactions)
    return log.format == import::Format::JepsenLog ? shortened(text) : tellingEntries(file, log, step.position);
  const bool mayReadList = step.isRead() && !log.history.recording->listPlace.empty();
  const size_t seam = mayReadList ? text.find_first_of(" ,", placeOfFault(file, log, step, text)) : std::string::npos;
  // Each half keeps both its ends, and so what is on either side of the seam.
  return seam == std::string::npos ? shortened(text) : shortened(text.substr(0, seam)) + shortened(text.substr(seam));
}

}  // namespace

result::QuotedTransaction::Quotation quoteStep(const import::Text& file, const import::Log& log, StepId id) {
  const Step& step = log.history.steps[id];
  return {file.placeOf(step.position).line, briefStep(file, log, step)};
}

}  // namespace serialab::report
