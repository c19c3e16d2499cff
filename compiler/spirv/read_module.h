#pragma once

#include <llvm/IR/FMF.h>
#include <llvm/IR/Module.h>

#include "compiler/spirv.h"

namespace weft::compiler::spirv {

struct Settings {
  Specializations specializations;
  llvm::FastMathFlags fastMath;  ///< For every operation, beside what its decorations allow.
  bool needsUniformGroups = false;
};

/// Turns SPIR-V into the IR that Clang would give for the same program: for spir64, with calls to OpenCL C's built-ins
/// by their mangled names. Throws an `Error` that shows the instruction, if the module is malformed or unsupported.
std::unique_ptr<llvm::Module> readModule(std::string_view bytes, const Settings& settings, llvm::LLVMContext& context);

}  // namespace weft::compiler::spirv
