#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// A conversion to an integer is clamped, so that it has a value for any number. Most convert a sum of pixels or
/// what the kernel has clamped itself, and so cannot come near the limits. This drops the clamps of those.
///
///   x = 0.3f * (float)byte;  x < 2^31 ? x : 2^31    =>    x
///                            fptosi.sat(x)          =>    fptosi x
void dropIdleClamps(Function& function);

}  // namespace weft::compiler
