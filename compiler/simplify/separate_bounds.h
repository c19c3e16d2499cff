#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Undoes LLVM's merging of bounds checks, after which no stride is left to guess from.
///
///   (x | y) < 1024    =>    x < 1024 && y < 1024
void separateBounds(Function& function);

}  // namespace weft::compiler
