#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Notes that `variable` is a guard, if it is one. Only the name that Clang gave it tells.
void markIfGuard(llvm::GlobalVariable& variable);

/// Lets exactly one work-item initialize each `static` variable of a C++ function, while any others wait for it. For
/// OpenCL, Clang tests and sets the variable's guard byte as if there were one thread.
void guardStatics(llvm::Module& module);

}  // namespace weft::compiler
