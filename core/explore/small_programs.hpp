#pragma once

#include <functional>

#include "explore/plain.hpp"

namespace serialab::explore {

/// Programs of at most so many transactions, each of at most so many reads and writes, on at most so many items.
struct Bound {
  uint32_t txns = 3;
  uint32_t steps = 2;
  uint32_t items = 2;
  /// Whether a transaction may also end in an abort.
  bool aborts = false;
};

/// Lists the programs within a bound, one for each that differs by more than the names of transactions and items.
class SmallPrograms {
 public:
  /// The transactions one after another. The share is this program's part of the whole list. False stops the listing.
  using Visit = std::function<bool(std::span<const PlainStep> program, double share)>;

  explicit SmallPrograms(const Bound& bound);

  /// Visits those with this many reads and writes in all, the fewest transactions first. False if it was stopped.
  bool forEachOfSize(uint32_t size, const Visit& visit);

 private:
  /// A transaction's steps.
  using Shape = std::vector<PlainStep>;

  bool extend(uint32_t txns, uint32_t size, const Visit& visit);
  /// How many programs differ from the chosen one only by the names of items; 0 unless it is the first of them.
  uint32_t renamings() const;

  Bound bound_;
  /// The shorter first.
  std::vector<Shape> shapes_;
  /// For each permutation of the items, what each shape becomes.
  std::vector<std::vector<uint32_t>> renamed_;
  /// Before renaming items.
  double total_ = 0;
  /// Ascending, since the names of transactions do not matter.
  std::vector<uint32_t> chosen_;
};

}  // namespace serialab::explore
