#pragma once

#include "notation/syntax.hpp"

namespace serialab::notation {

/// Writes statements in plain form, one after another.
class StatementPrinter {
 public:
  StatementPrinter(const Names& names, std::string& text) : names_(names), text_(text) {}

  void print(uint64_t txn, const Statement& statement, std::optional<uint64_t> version);
  /// Writes "T1: ".
  void select(uint64_t txn);
  /// A label leaves no transaction current.
  void deselect() { current_.reset(); }

 private:
  const Names& names_;
  std::string& text_;
  std::optional<uint64_t> current_;
};

}  // namespace serialab::notation
