#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Replaces each barrier with an edge of its own, and returns the blocks that those edges lead to.
///
/// Where only some work-items reach a barrier in a loop, it adds another at the latch. Resuming the earliest barrier
/// in flow order first then keeps all work-items in the same iteration. It also adds one after a loop with barriers,
/// so that the loop and what follows each get the bundle that suits them.
///
/// Needs normalised flow, and keeps it so.
DenseSet<BasicBlock*> isolateBarriers(Kernel& kernel);

}  // namespace weft::compiler
