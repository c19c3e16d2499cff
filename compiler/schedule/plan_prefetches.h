#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// How far ahead to fetch: in iterations for each loop that has a barrier or shares out one run of memory, and in bytes
/// for a launch that may be large.
Changed choosePrefetches(Kernel& kernel, Analyses& analyses);

/// Marks the accesses to global memory that a group makes in a burst and that jump before the next, as those that fill
/// local memory do. The CPU cannot foresee a jump that is made only once in each pass over the tile. In a kernel
/// without barriers, it marks one access of each stream that the work-items make together.
Changed markPrefetches(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
