#pragma once

#include "compiler/ir.h"

namespace weft::compiler {

/// Makes the program's own code say what Weft promises, where Clang or a SPIR-V module says less. It is done here and
/// not at the build, so that stored binaries have it too.
///
/// Needs no built-in linked yet.
void mendProgram(llvm::Module& module);

}  // namespace weft::compiler
