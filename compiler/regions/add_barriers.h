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

}  // namespace weft::compiler
