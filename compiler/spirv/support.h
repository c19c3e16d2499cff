#pragma once

#include "compiler/spirv/binary.h"

namespace weft::compiler::spirv {

/// Throws an `Error` unless the module is grammatical, and declares a memory model and nothing that Weft lacks.
void requireSupported(const Binary& binary);

/// Whether the instructions of this extended set can be dropped without changing what a module computes.
bool isIgnoredSet(llvm::StringRef name);

}  // namespace weft::compiler::spirv
