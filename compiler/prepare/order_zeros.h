#pragma once

#include "compiler/ir.h"

namespace weft::compiler {

/// LLVM's `minnum` and `maxnum`, which atomic updates use too, pick either of two zeros, depending on what the code
/// generator knows of them. This makes -0 less than +0 in each. It comes after vectorizing, which makes more of them.
void orderZeros(Function& function);

}  // namespace weft::compiler
