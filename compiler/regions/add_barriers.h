#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Adds the barriers that splitting needs:
///
/// - at the latch of a loop in which only some work-items reach a barrier. Resuming the earliest barrier in flow order
///   first then keeps them all in the same iteration;
/// - at joins and latches where lanes would otherwise come apart to a sub-group operation or a warp's access;
/// - wherever many regions would otherwise hold a copy of the same code.
Changed addBarriers(Kernel& kernel, Analyses& analyses);

/// Whether some work-items may return instead of reaching a barrier of the group. They must have finished before it
/// opens, and so cannot be made to wait for the others on their way.
bool mayPassABarrierBy(const Shapes& shapes);

}  // namespace weft::compiler
