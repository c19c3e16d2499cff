#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// For a unit from Clang, which exports each enqueued block under a name that another unit may have too, and does not
/// tell it of `-cl-uniform-work-group-size`.
void settleBlocks(llvm::Module& module, bool needsUniformGroups);

/// Makes a kernel of each block that the program enqueues or asks about, as `kBlockKernelPrefix` describes. The
/// built-ins then get the block's number in place of its function. Needs the whole program.
void makeBlockKernels(llvm::Module& module);

}  // namespace weft::compiler
