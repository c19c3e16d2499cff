#pragma once

#include "compiler/analysis/analyses.h"
#include "compiler/analysis/bundle.h"
#include "compiler/entry/input_values.h"

namespace weft::compiler {

/// One call of a region for a whole tile.
struct RegionCall {
  Function& region;
  Bundle bundle;
  /// With the ids of the tile's first work-item.
  const InputValues& inputs;
  /// The region's arguments beyond the body's.
  ArrayRef<Value*> extraArguments;
};

/// Emits the loops that run a region for each work-item of the tile.
///
///   for each bundle of the tile:
///     if it is whole, and its guesses hold: run it, unmasked
///     else: run it a vector at a time, masked, guessing nothing
void emitItemLoops(Builder& builder, const Kernel& kernel, Analyses& analyses, const RegionCall& call);

}  // namespace weft::compiler
