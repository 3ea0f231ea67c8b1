#pragma once

#include <span>
#include <string_view>

#include "model/conventions.hpp"

namespace serialab::notation {

struct ConventionValue {
  std::string_view word;
  std::string_view meaning;
};

/// One kind of `convention` line.
struct Convention {
  std::string_view id;
  std::string_view question;
  /// In the order of the enum's values, so the default is first. A value with no word cannot be written.
  std::span<const ConventionValue> values;
  size_t (*get)(const Conventions&);
  void (*set)(Conventions&, size_t);
};

std::span<const Convention> conventions();

}  // namespace serialab::notation
