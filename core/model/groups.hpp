#pragma once

#include <numeric>
#include <span>

#include "model/ids.hpp"

namespace serialab {

/// A list for each key, all in one array. Each list keeps the order in which its values were given.
template <class Key, class T>
class Groups {
 public:
  using Entries = std::vector<std::pair<Key, T>>;

  Groups() = default;
  Groups(uint32_t keyCount, const Entries& entries) : starts_(keyCount + 1), values_(entries.size()) {
    for (const auto& entry : entries) ++starts_[indexOf(entry.first)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t i = entries.size(); i-- > 0;) values_[--starts_[indexOf(entries[i].first)]] = entries[i].second;
  }

  std::span<const T> operator[](Key key) const {
    return {values_.data() + starts_[indexOf(key)], values_.data() + starts_[indexOf(key) + 1]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<T> values_;
};

/// Two ids as one key for a hash table.
template <class A, class B>
constexpr uint64_t pairKey(A a, B b) {
  return uint64_t{indexOf(a)} << 32 | indexOf(b);
}

}  // namespace serialab
