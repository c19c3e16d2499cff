#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Builds the `TileFunction`, which becomes the kernel's body: for each region a loop nest over the tile's work-items,
/// in the region's bundle, and jumps from each nest to that of the region which its work-items wait for.
Changed buildTileFunction(Kernel& kernel, Analyses& analyses);

/// Inlines the regions that those loops still call, being scalar.
void inlineRegions(Kernel& kernel);

}  // namespace weft::compiler
