#pragma once

#include "compiler/ir.h"

namespace weft::compiler {

// Clang gives a sampler at program scope no symbol, and makes invalid code of a use of an `extern` one. With these, it
// has a symbol whose address is the sampler itself, for the linker to resolve.

/// Lets other units use the sampler `name`, which stands for `bits`.
void exportSampler(llvm::Module& module, llvm::StringRef name, uint64_t bits);

/// Mends the uses of samplers that were only declared. Comes after `lowerOpaqueTypes`.
void importSamplers(llvm::Module& module);

}  // namespace weft::compiler
