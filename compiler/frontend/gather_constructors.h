#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Clang ties the constructor of a template's variable to that variable with a pointer of the wrong type, which makes
/// bitcode that cannot be read back. This cuts the tie; such a constructor guards itself against running twice.
void mendConstructorList(llvm::Module& module);

/// Turns a whole program's list of constructors, which no system loader will see, into the one kernel
/// `kConstructorKernel`.
void gatherConstructors(llvm::Module& module);

}  // namespace weft::compiler
