#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Adds the barriers that splitting needs, or is better for:
///
/// - at the latch of a loop in which only some work-items reach a barrier. Resuming the earliest barrier in flow order
///   first then keeps them all in the same iteration;
/// - at joins and latches where lanes would otherwise come apart to a sub-group operation or a warp's access;
/// - after a loop with barriers, so that the loop and what follows each get the bundle that suits them;
/// - wherever many regions would otherwise hold a copy of the same code.
///
/// Needs normalised flow, and keeps it so.
void addBarriers(Kernel& kernel);

}  // namespace weft::compiler
