#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Nothing else can see private memory, so all that `volatile` can do there is keep fast maths from rewriting the
/// arithmetic on both sides of it as one, as in a compensated sum. A fence does that too, and in a register.
///
///   volatile float t = a + b; t - a    =>    float t = arithmetic_fence(a + b); t - a
///
/// A volatile copy of a structure stays one. Needs no variable promoted yet.
void settleVolatile(llvm::Module& module);

}  // namespace weft::compiler
