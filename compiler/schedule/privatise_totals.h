#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Finds the kernel's `Total`s, and makes their updates plain ones for a worker that has been given a copy of its own.
///
///   atomic_inc(&bins[v]);    =>    if (ownsBins) ++bins[v]; else atomic_inc(&bins[v]);
Changed privatiseTotals(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
