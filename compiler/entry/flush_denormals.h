#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Puts a new entry point around the old one, which has the processor flush denormals for as long as that runs. The
/// call keeps arithmetic from moving across either change of mode.
void flushDenormals(Kernel& kernel);

}  // namespace weft::compiler
