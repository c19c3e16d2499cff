#pragma once

#include <llvm/IR/Module.h>

#include "compiler/frontend/options.h"
#include "compiler/program.h"

namespace weft::compiler {

/// Turns source into unoptimised IR for spir64, and fills in all of `result` but its program.
std::unique_ptr<llvm::Module> runClang(std::string_view source, const CompileOptions& options,
                                       std::span<const Header> headers, llvm::LLVMContext& context,
                                       BuildResult& result);

}  // namespace weft::compiler
