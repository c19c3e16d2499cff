#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Where the CPU's own conversions do not saturate, LLVM takes a saturating one lane by lane. This keeps it whole.
///
///   fptosi.sat(x)    =>    x != x ? 0 : x >= 2^31 ? INT_MAX : fptosi(max(x, -2^31))
void expandSaturation(Function& function);

}  // namespace weft::compiler
