#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// At each integer addition, LLVM's code generator follows first operands for as long as they are additions, which
/// takes quadratic time on a long sum. This swaps the operands of one addition in every few dozen.
///
///   ((a + b) + ...) + z    =>    z + ((a + b) + ...)
void turnLongSums(Function& function);

}  // namespace weft::compiler
