#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Turns `SumDistances` and `DotShorts` into the CPU's instructions, a register at a time.
void expandWordOperations(Kernel& kernel, Function& function);

}  // namespace weft::compiler
