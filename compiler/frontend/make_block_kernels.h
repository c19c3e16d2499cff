#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Makes a kernel of each block that the program enqueues or asks about, as `kBlockKernelPrefix` describes. The
/// built-ins then get the block's number in place of its function. Needs the whole program.
void makeBlockKernels(llvm::Module& module);

}  // namespace weft::compiler
