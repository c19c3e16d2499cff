#pragma once

#include "compiler/regions/split_at_barriers.h"

namespace weft::compiler {

/// Builds the `BlockFunction`: for each region a loop nest over the block's work-items, vectorized where it can be,
/// and jumps from each nest to that of the region which its work-items wait for. Notes the private memory it needs.
Function* buildBlockFunction(Kernel& kernel, const Regions& regions);

}  // namespace weft::compiler
