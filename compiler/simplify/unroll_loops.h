#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Unrolls loops of constant length whole: short ones, and longer ones that index a private array or a constant table,
/// whose elements then become values.
///
///   for (i = 0; i < 3; i++) sum[i] = 0;    =>    sum[0] = 0; sum[1] = 0; sum[2] = 0;
void unrollLoops(Kernel& kernel);

}  // namespace weft::compiler
