#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace serialab {

enum class TxnId : uint32_t {};
enum class ItemId : uint32_t {};
enum class StepId : uint32_t {};

inline constexpr uint32_t none = UINT32_MAX;
/// As the writer of a version, this is the initial state.
inline constexpr TxnId noTxn{none};
inline constexpr ItemId noItem{none};
/// As the source of a read, this is the initial state.
inline constexpr StepId noStep{none};

template <class Id>
constexpr uint32_t indexOf(Id id) {
  return static_cast<uint32_t>(id);
}

/// The ids from 0 up to a count, for use in a range-based loop.
template <class Id>
struct IdRange {
  struct Iterator {
    uint32_t at;
    Id operator*() const { return Id{at}; }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  uint32_t count;
  Iterator begin() const { return {0}; }
  Iterator end() const { return {count}; }
};

/// A vector that only one kind of id can index.
template <class Id, class T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  using Base::Base;
  decltype(auto) operator[](Id id) { return Base::operator[](indexOf(id)); }
  decltype(auto) operator[](Id id) const { return Base::operator[](indexOf(id)); }
  IdRange<Id> ids() const { return {static_cast<uint32_t>(this->size())}; }
  Id add(T value) {
    this->push_back(std::move(value));
    return Id{static_cast<uint32_t>(this->size() - 1)};
  }
};

}  // namespace serialab
