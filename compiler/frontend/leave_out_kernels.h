#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Gives `function` a body that is never run, and remembers the error that says why.
void markUnsupported(llvm::Function& function, llvm::StringRef error);

/// Makes plain functions of the kernels that reach such a function, and returns a warning for each. Throws an `Error`
/// instead if that would leave none.
std::string leaveOutKernels(llvm::Module& module);

}  // namespace weft::compiler
