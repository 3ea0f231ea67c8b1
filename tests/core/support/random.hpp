#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace serialab::testing {

/// Seeded, and the same everywhere: the standard fixes the engine's output but not the distributions'.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t below(uint32_t bound) { return engine_() % bound; }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (uint32_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace serialab::testing
