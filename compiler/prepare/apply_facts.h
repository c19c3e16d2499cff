#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Replaces with constants the sizes, scalar arguments, samplers and image formats that the variant may assume.
///
/// Needs inputs bound.
void applyFacts(Kernel& kernel);

}  // namespace weft::compiler
