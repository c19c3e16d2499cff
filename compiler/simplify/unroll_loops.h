#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Unrolls loops of constant length whole: short ones, those whose copies the loop around them can share, and longer
/// ones that index a private array, a constant table or what they have just stored, whose elements then become values.
///
///   for (i = 0; i < 3; i++) sum[i] = 0;    =>    sum[0] = 0; sum[1] = 0; sum[2] = 0;
void unrollLoops(Kernel& kernel);

}  // namespace weft::compiler
