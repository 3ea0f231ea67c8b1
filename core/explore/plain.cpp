#include "explore/small_programs.hpp"

namespace serialab::explore {
namespace {

/// Room for so many statements spares most transactions their moves.
constexpr size_t usualLength = 5;

std::string itemName(uint32_t index) {
  constexpr std::string_view letters = "xyzuvpqs";
  return index < letters.size() ? std::string(1, letters[index]) : "k" + std::to_string(index);
}

uint32_t& entryOf(std::vector<uint32_t>& ids, uint32_t index) {
  if (index >= ids.size()) ids.resize(index + 1, none);
  return ids[index];
}

}  // namespace

Program plainProgram(std::span<const PlainStep> schedule) {
  Program program;
  Names& names = program.names;
  std::vector<uint32_t> txns;
  std::vector<uint32_t> items;
  program.arrivals.reserve(schedule.size());
  for (const PlainStep& step : schedule) {
    uint32_t& txn = entryOf(txns, step.txn);
    if (txn == none) {
      txn = indexOf(program.transactions.add({}));
      names.txnNumbers.add(txn + 1);
      program.transactions[TxnId{txn}].reserve(usualLength);
    }
    Statement statement{step.kind};
    if (!statement.endsTransaction()) {
      uint32_t& item = entryOf(items, step.item);
      if (item == none) item = indexOf(names.items.add({itemName(names.items.size())}));
      statement.item = ItemId{item};
    }
    std::vector<Statement>& statements = program.transactions[TxnId{txn}];
    program.arrivals.push_back({TxnId{txn}, static_cast<uint32_t>(statements.size())});
    statements.push_back(std::move(statement));
  }
  program.initial.resize(names.items.size());
  program.memberships.resize(names.items.size());
  program.membershipsRead.resize(names.items.size());
  return program;
}

}  // namespace serialab::explore
