#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// On a CPU without mask registers, keeps masks in full vectors.
///
/// LLVM would otherwise pack each into the narrowest vector that holds it, and unpack it again at every use.
/// Must come last, since LLVM's simplifications undo it.
void widenMasks(const Kernel& kernel, Function& function);

}  // namespace weft::compiler
