#pragma once

#include <llvm/IR/Module.h>

#include "compiler/program.h"

namespace weft::compiler {

/// Describes each kernel of a complete program, in the order of the source. Throws if one of them could not run.
std::vector<KernelSignature> describeKernels(const llvm::Module& module);

/// The size of the program-scope variables in global memory. Throws if a variable is used but never defined.
uint64_t measureGlobalVariables(const llvm::Module& module);

}  // namespace weft::compiler
