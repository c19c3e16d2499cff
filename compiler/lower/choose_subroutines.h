#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Marks the functions that are to stay calls: none, if the kernel is small enough with all of them inlined, and
/// otherwise those whose copies would add most. `noinline` is a strong hint.
void chooseSubroutines(Kernel& kernel);

}  // namespace weft::compiler
