#include "compiler/ir/normalise_flow.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void dropHints(Function& function) {
  for (IntrinsicInst* call : collect<IntrinsicInst>(function)) {
    if (call->isAssumeLikeIntrinsic() && call->use_empty()) {
      call->eraseFromParent();
    }
  }
}

void unifyReturns(Function& function) {
  SmallVector<Instruction*> ends;
  for (BasicBlock& block : function) {
    if (succ_empty(&block)) {
      ends.push_back(block.getTerminator());
    }
  }
  if (ends.size() == 1 && isa<ReturnInst>(ends.front())) {
    return;
  }
  BasicBlock* exit = BasicBlock::Create(function.getContext(), "return", &function);
  Builder builder(exit);
  Type* type = function.getReturnType();
  PHINode* result = type->isVoidTy() ? nullptr : builder.CreatePHI(type, ends.size());
  builder.Insert(ReturnInst::Create(function.getContext(), result));
  for (Instruction* end : ends) {
    if (result) {
      result->addIncoming(isa<ReturnInst>(end) ? end->getOperand(0) : UndefValue::get(type), end->getParent());
    }
    Builder(end).CreateBr(exit);
    end->eraseFromParent();
  }
}

}  // namespace

void normaliseFlow(const Kernel& kernel, Function& function) {
  dropHints(function);
  unifyReturns(function);
  EliminateUnreachableBlocks(function);
  for (BasicBlock& block : function) {
    ConstantFoldTerminator(&block);  // No branch is left with the same block on both sides.
  }
  EliminateUnreachableBlocks(function);
  kernel.simplifier.normaliseLoops(function);
}

}  // namespace weft::compiler
