#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Turns shuffles and ballots into local memory and sub-group barriers.
///
///   y = shuffle(x, i)    =>    scratch[me] = x; barrier; y = scratch[first + i]; barrier
void exchangeThroughMemory(Kernel& kernel);

}  // namespace weft::compiler
