#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Finds the loops in which each work-item walks along a row of its own. Once unrolled, their accesses have neighbours
/// to be coalesced with.
Changed chooseUnrolling(Kernel& kernel, Analyses& analyses);

/// Gives each loop as many copies of its body as the schedule says.
///
///   for k: s += a[i * n + k]    =>    for k in steps of 8: s += a[i * n + k]; s += a[i * n + k + 1]; ...
Changed unrollPartly(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
