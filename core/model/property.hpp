#pragma once

#include <cstdint>

namespace serialab {

enum class Property : uint8_t {
  Serial,
  Csr,
  Ocsr,
  Cocsr,
  Vsr,
  Fsr,
  Mvsr,
  Mcsr,
  TwoPhase,
  Timestamp,
  Recoverable,
  Cascadeless,
  Strict,
  Rigorous,
  // The isolation levels, each stronger than the one before.
  ReadCommitted,
  ReadAtomic,
  Causal,
  Prefix,
  SnapshotIsolation,
  Serializable,
  StrictSerializable,
};

inline constexpr uint32_t propertyCount = static_cast<uint32_t>(Property::StrictSerializable) + 1;

constexpr bool isLevel(Property property) { return property >= Property::ReadCommitted; }

enum class Verdict : uint8_t { Holds, Violated, Depends, Unknown, NotApplicable };

}  // namespace serialab
