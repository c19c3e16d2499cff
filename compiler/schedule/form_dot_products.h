#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Sums the distances or products of bytes and shorts a word at a time, where they lie side by side in memory or in an
/// OpenCL vector.
///
///   sum += abs(a[0] - b[0]); ... sum += abs(a[7] - b[7]);    =>    sum += sumDistances(*(ulong*)a, *(ulong*)b);
Changed formDotProducts(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
