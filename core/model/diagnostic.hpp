#pragma once

#include <cstdint>
#include <string>

namespace serialab {

/// A stretch of the input, in UTF-8 bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

/// A remark about input that was accepted.
struct Notice {
  std::string message;
  Span span;
};

/// Thrown for input that cannot be accepted. The API turns it into a result.
struct InputError {
  std::string message;
  Span span;
};

}  // namespace serialab
