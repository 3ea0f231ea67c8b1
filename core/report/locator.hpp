#pragma once

#include <string_view>

#include "model/diagnostic.hpp"
#include "report/json.hpp"

namespace serialab::report {

/// The one place where the core's byte offsets become what editors count: UTF-16 units, lines and columns.
class Locator {
 public:
  explicit Locator(std::string_view text);

  /// The number of UTF-16 units before a byte.
  uint32_t offset(uint32_t byte) const;
  Json error(const InputError& error) const;
  Json notices(const std::vector<Notice>& notices) const;

 private:
  Json diagnostic(const char* severity, const std::string& message, Span span) const;

  std::string_view text_;
  /// Only as far as has been asked for, since a recorded history is long and seldom needs it.
  mutable std::vector<uint32_t> unitsBeforeBlock_;
};

}  // namespace serialab::report
