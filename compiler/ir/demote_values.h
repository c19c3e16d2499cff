#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Puts into variables the phis of `blocks`, and their values that other blocks use, so that the edges between them may
/// be changed at will. `PromoteMemToReg` undoes it.
SmallVector<llvm::AllocaInst*> demoteValues(ArrayRef<BasicBlock*> blocks);

}  // namespace weft::compiler
