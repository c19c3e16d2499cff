#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Marks the accesses to global memory that a group makes in a burst and that jump before the next, as those that fill
/// a tile do. The CPU cannot foresee a jump that is made only once in each pass over the block. In a launch
/// without barriers that may be large, it marks one access of each stream that the work-items make together.
void planPrefetches(Kernel& kernel);

/// How many bytes further on a marked access will be the next time.
std::optional<int64_t> bytesAhead(const Instruction& access);

}  // namespace weft::compiler
