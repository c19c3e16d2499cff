#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Marks signed arithmetic as not overflowing where that is proved, mostly by a loop's bound. That lets an index be
/// counted in 64 bits, and a remainder be a mask.
///
///   for (i = 0; i < n; i = add i, 1)    =>    for (i = 0; i < n; i = add nsw i, 1)
void proveNoOverflow(Function& function);

}  // namespace weft::compiler
