#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Makes one access of those that a work-item makes to neighbouring places, unless its lanes are adjacent already.
/// Three strided accesses become a contiguous one, and four gathers a load for each lane.
///
///   r = p[3 * i]; g = p[3 * i + 1]; b = p[3 * i + 2];    =>    (r, g, b) = vload3(i, p);
///
/// Needs the lanes' axis, and distinct objects marked.
Changed coalesceAccesses(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
