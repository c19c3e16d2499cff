#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::compiler::spirv {

/// Whether the instructions of this extended set can be dropped without changing what a module computes.
bool isIgnoredSet(llvm::StringRef name);

}  // namespace weft::compiler::spirv
