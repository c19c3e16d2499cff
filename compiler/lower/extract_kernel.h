#pragma once

#include <memory>

#include "compiler/ir/kernel.h"
#include "compiler/program.h"

namespace weft::compiler {

/// Reads from a program only the kernel `name` and what it reaches, so that a large program costs little per kernel.
/// Program-scope variables become declarations, since all kernels share them.
std::unique_ptr<llvm::Module> extractKernel(const Program& program, llvm::StringRef name, llvm::LLVMContext& context);

/// Reads from a program only the program-scope variables that `extractKernel` leaves undefined.
std::unique_ptr<llvm::Module> extractVariables(const Program& program, llvm::LLVMContext& context);

/// Erases the functions and variables that no external definition reaches.
void eraseUnreachable(llvm::Module& module);

/// Leaves the entry point and what it reaches, with debug information only for a debugger.
void keepOnlyEntry(Kernel& kernel);

/// Begins the symbol of each program-scope variable.
inline constexpr llvm::StringLiteral kVariablePrefix = "weft.variable.";

}  // namespace weft::compiler
