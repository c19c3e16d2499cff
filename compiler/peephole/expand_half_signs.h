#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// On Arm without arithmetic on halves, LLVM copies their signs as those of floats, which changes a signalling NaN.
///
///   copysign(x, y)    =>    bits(x) & 0x7fff | bits(y) & 0x8000
void expandHalfSigns(Function& function);

}  // namespace weft::compiler
