#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Finds the loops whose accesses are adjacent across work-items but far apart across iterations. If a tile goes
/// through those together, memory is read in runs rather than a vector here and a vector there.
Changed chooseStrips(Kernel& kernel, Analyses& analyses);

/// Strip-mines each such loop. The barrier then interchanges the loop over strips with that over work-items.
///
///   for (i = gid; i < n; i += size) sum += a[i];    =>    ... { sum += a[i]; every 8th time: barrier(); }
Changed stripMine(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
