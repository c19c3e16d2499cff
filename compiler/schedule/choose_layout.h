#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

// The choices of how work-items and their values are laid out, which need no shapes.

/// Whether neighbouring groups run as one tile. They may if nothing in the kernel works as a group.
///
/// Needs a flat body whose queries are still primitives, and local memory laid out.
void chooseMerging(Kernel& kernel);

/// Whether OpenCL vectors are split into their components, so that lanes hold work-items alone.
void chooseScalarizing(Kernel& kernel);

/// Whether private arrays have the work-items' elements side by side.
void chooseInterleaving(Kernel& kernel);

}  // namespace weft::compiler
