#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Inlines into the kernel, and into each subroutine, all else that they call.
///
/// Needs no recursion. Leaves calls only to subroutines, primitives, intrinsics, host functions and cold paths.
void inlineCalls(Kernel& kernel);

/// Whether `function` is the rare case of a built-in, which is called for one work-item at a time.
bool isColdPath(const Function& function);

/// Inlines one call, which must be to a definition. Returns the calls that it has brought in.
SmallVector<llvm::CallBase*, 8> inlineCall(llvm::CallBase& call);

}  // namespace weft::compiler
