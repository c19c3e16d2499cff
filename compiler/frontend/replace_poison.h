#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Clang folds `1 / 0` to poison, which would take along all that uses it. OpenCL leaves only the value open, so this
/// makes it zero.
void replacePoison(llvm::Module& module);

}  // namespace weft::compiler
