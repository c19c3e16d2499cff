#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Inlines into the kernel all that it calls, callees first, simplifying each on the way.
///
/// Needs no recursion. Leaves calls only to primitives, intrinsics, host functions and the cold paths of built-ins.
void inlineCalls(Kernel& kernel);

/// Inlines one call, which must be to a definition.
void inlineCall(llvm::CallInst& call);

}  // namespace weft::compiler
