#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Moves out of a loop a branch that only computes, and does the same in every iteration. Maths functions have one for
/// their rare cases, and LLVM leaves in the loop all that follows it, such as the logarithm of `pow`'s base.
///
///   for (...) { t = isTiny(x) ? scale(x) : x; use(log(t)); }    =>    t = ...; u = log(t); for (...) use(u);
void hoistBranches(Kernel& kernel);

}  // namespace weft::compiler
