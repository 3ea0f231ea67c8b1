#pragma once

#include <array>
#include <string_view>

#include "sim/plan.hpp"

namespace serialab::sim {

/// One rule of a protocol, with the words for it. In the text, {0} is the transaction that it applies to, {1} and
/// up are a reason's facts, and {group} or {cycle} is the reason's transactions.
struct Rule {
  std::string_view text;
  std::string_view id;  ///< Of a rule that aborts.
  /// Whether a second attempt would fail in the same way.
  bool permanent = false;
};

/// A transaction, item, version or number that a reason mentions.
struct Fact {
  enum class Kind : uint8_t { Number, Txn, Item, Version, Word };

  Fact(int64_t number = 0) : kind(Kind::Number), value(number) {}
  Fact(TxnId txn) : kind(Kind::Txn), value(indexOf(txn)) {}
  Fact(ItemId item) : kind(Kind::Item), value(indexOf(item)) {}
  Fact(UseId version) : kind(Kind::Version), value(indexOf(version)) {}
  Fact(const char* word) : kind(Kind::Word), word(word) {}

  Kind kind;
  int64_t value = 0;
  const char* word = nullptr;
};

/// Why something happened, as data. It is worded only if somebody reads it.
struct Reason {
  /// A longer group is worded as these "and others", so there is no need to find them all.
  static constexpr size_t mostNamed = 8;

  template <class... Facts>
  Reason(const Rule& rule, Facts... facts) : rule(&rule), facts{Fact(facts)...} {}

  Reason&& among(std::vector<TxnId> txns) && {
    group = std::move(txns);
    return std::move(*this);
  }

  const Rule* rule;
  std::array<Fact, 6> facts;
  std::vector<TxnId> group;
};

}  // namespace serialab::sim
