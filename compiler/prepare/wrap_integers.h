#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Makes signed arithmetic wrap, as hashes all over GPU code count on. C leaves overflow undefined, and a variant that
/// knows more would fold more by that. It comes before anything is folded.
///
///   add nsw a, b    =>    add a, b
void wrapIntegers(Kernel& kernel);

/// Gives the promise back where it is proved, mostly by a loop's bound. That lets an index be counted in 64 bits, and
/// a remainder be a mask.
///
///   for (i = 0; i < n; i = add i, 1)    =>    for (i = 0; i < n; i = add nsw i, 1)
void proveNoOverflow(Function& function);

}  // namespace weft::compiler
