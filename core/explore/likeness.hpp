#pragma once

// Keeps exercises apart. Two schedules are *alike* if they become conflict equivalent, up to the names of transactions
// and items, when their commits and aborts are left out, and at most one read or write of each. So these are alike:
//
//     r1(x) r2(y) w2(x) w1(y) c1 c2
//     r2(x) r1(y) w2(y) c2 w1(x) r1(z) c1        renamed, with harmless swaps, a moved commit and one more step
#include <ankerl/unordered_dense.h>

#include "explore/small_programs.hpp"

namespace serialab::explore {

/// Remembers schedules. It never misses a likeness; being hashes, the fingerprints might see one that is not there.
class Taken {
 public:
  bool hasOneLike(std::span<const PlainStep> schedule) const;
  void add(std::span<const PlainStep> schedule);

 private:
  ankerl::unordered_dense::set<uint64_t> prints_;
};

}  // namespace serialab::explore
