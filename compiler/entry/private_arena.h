#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// The private arena of a tile holds the arrays of one bundle, and then the context arrays.
struct PrivateArena {
  explicit PrivateArena(const Kernel& kernel);

  /// The length of a context array for a tile of `items`.
  static Value* lengthFor(Builder& builder, Value* items);

  uint64_t slotBytes = 0;
  /// The work-items that context arrays are laid out for, if that is the largest tile and not the one at hand.
  std::optional<uint64_t> fixedItems;
  uint64_t bytes = 0;
  uint64_t bytesPerItem = 0;  ///< On top of those.
};

inline bool hasFixedItemCount(const Kernel& kernel) { return kernel.mergesGroups() || kernel.facts().localSize; }

}  // namespace weft::compiler
