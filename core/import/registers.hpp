#pragma once

#include "import/unlinked_log.hpp"

namespace serialab::import {

/// A read, a write or a swap, as a compare-and-set is called here, that did not fail.
struct RegisterOp {
  ItemId item;
  bool commits;
  std::optional<Atom> read;
  std::optional<Atom> written;

  bool isUncertainSwap() const { return !commits && read && written; }
};

/// What the values alone say of a swap of unknown outcome. Any other operation is `Open`.
enum class SwapFate : uint8_t {
  Open,
  Needless,    ///< It changes nothing, or its new value leads to no committed read.
  Impossible,  ///< Its new value is needed, but nothing leads to its old one.
};

std::vector<SwapFate> fatesOfSwaps(std::span<const RegisterOp> ops, Atom initialValue);

}  // namespace serialab::import
