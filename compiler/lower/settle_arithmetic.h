#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Leaves LLVM no choice in arithmetic, so that every variant gives the same bits and none traps. It comes first,
/// because even inlining folds a division by zero to poison.
///
///   fmuladd(a, b, c)    =>    fma(a, b, c), or a * b + c on a target without it
///   minnum(a, b)        =>    minimumnum(a, b), for which -0 is less than +0
///   a / b               =>    a / (b == 0 ? 1 : b)
void settleArithmetic(Kernel& kernel);

}  // namespace weft::compiler
