#pragma once

#include <llvm/IR/Module.h>

#include "compiler/program.h"

namespace weft::compiler {

/// A kernel's metadata for SPIR-V's `SubgroupsPerWorkgroup`, for which OpenCL C has no attribute.
inline constexpr llvm::StringLiteral kSubGroupCountName = "required_num_sub_groups";

/// Describes each kernel of a complete program, in the order of the source. Throws if one of them could not run.
std::vector<KernelSignature> describeKernels(const llvm::Module& module);

/// The size of the program-scope variables in global memory. Throws if a variable is used but never defined.
uint64_t measureGlobalVariables(const llvm::Module& module);

}  // namespace weft::compiler
