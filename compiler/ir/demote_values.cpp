#include "compiler/ir/demote_values.h"

#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler {

using namespace llvm;

SmallVector<AllocaInst*> demoteValues(ArrayRef<BasicBlock*> blocks) {
  SmallVector<AllocaInst*> variables;
  for (BasicBlock* block : blocks) {
    for (PHINode* phi : to_vector(make_pointer_range(block->phis()))) {
      variables.push_back(DemotePHIToStack(phi));
    }
  }
  for (BasicBlock* block : blocks) {
    for (Instruction* value : to_vector(make_pointer_range(*block))) {
      if (value->isUsedOutsideOfBlock(block) ||
          any_of(value->users(), [](const User* user) { return isa<PHINode>(user); })) {
        variables.push_back(DemoteRegToStack(*value));
      }
    }
  }
  erase(variables, nullptr);
  return variables;
}

}  // namespace weft::compiler
