#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Marks a constant that all of a program's kernels must find at one address.
inline constexpr llvm::StringLiteral kSharedConstant = "weft.shared";

/// Each variant of a kernel has its own copy of the constants that it uses. This marks them as shared instead if the
/// program could tell: if it can keep the address of one from launch to launch.
void shareConstants(llvm::Module& module);

}  // namespace weft::compiler
