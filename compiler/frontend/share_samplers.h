#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

// Clang gives a sampler at program scope no symbol, and makes invalid code of a use of an `extern` one. With these, a
// constant holds its bits for the linker to find.

/// Lets a declaration use the sampler `name`: in any unit if it `isExternal`, and otherwise in this one.
void exportSampler(llvm::Module& module, llvm::StringRef name, uint32_t bits, bool isExternal);

/// Mends the uses of samplers that were only declared. Comes before `lowerOpaqueTypes`.
void importSamplers(llvm::Module& module);

}  // namespace weft::compiler
