#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Whether `function` is long and computes mostly on vectors as wide as a register, as a hash on `uint16` does. With
/// several work-items at once it would only spill more, and take many times as long to compile.
bool fillsRegistersAlone(const Function& function, const Kernel& kernel);

}  // namespace weft::compiler
