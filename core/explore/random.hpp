#pragma once

#include <cstdint>
#include <random>

namespace serialab::explore {

/// Seeded, and the same everywhere: the standard fixes the engine's output but not the distributions'.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t below(uint32_t bound) { return static_cast<uint32_t>(engine_()) % bound; }
  /// At least 0 and below 1.
  double share() { return static_cast<double>(engine_()) / 4294967296.0; }

 private:
  std::mt19937 engine_;
};

}  // namespace serialab::explore
