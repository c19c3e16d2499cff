#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Leaves LLVM no choice in arithmetic, so that every variant gives the same bits and none traps. It comes first,
/// because even inlining folds a division by zero to poison.
///
///   fmuladd(a, b, c)    =>    fma(a, b, c), or a * b + c on a target without it
///   minnum(a, b)        =>    minimumnum(a, b), for which -0 is less than +0
///   a / b               =>    a / (b == 0 ? 1 : b)
void settleArithmetic(Kernel& kernel);

/// The integer division or remainder `opcode` of `dividend` and `divisor`, with some value where it would trap.
Value* divideSafely(Builder& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor);

}  // namespace weft::compiler
