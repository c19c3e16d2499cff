#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

// Both need inputs bound.

/// Replaces with constants the sizes that the variant may assume.
void applySizes(Kernel& kernel);

/// The same for scalar arguments, samplers and image formats.
void applyArguments(Kernel& kernel);

}  // namespace weft::compiler
