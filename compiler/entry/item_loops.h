#pragma once

#include "compiler/entry/input_values.h"
#include "compiler/vectorize/bundle.h"

namespace weft::compiler {

/// One call of a region for a whole block.
struct RegionCall {
  Function& region;
  const Flow& flow;
  Bundle bundle;
  /// With the ids of the block's first work-item.
  const InputValues& inputs;
  /// The region's arguments beyond the body's.
  ArrayRef<Value*> extraArguments;
};

/// Whether the arrays that last for a block are laid out for the largest block, rather than for the one at hand.
bool hasFixedItemCount(const Kernel& kernel);

/// Emits the loops that run a region for each work-item of the block.
///
///   for each bundle of the block:
///     if it is whole, and its guesses hold: run it, unmasked
///     else: run it a vector at a time, masked, guessing nothing
void emitItemLoops(Builder& builder, const Kernel& kernel, const RegionCall& call);

}  // namespace weft::compiler
