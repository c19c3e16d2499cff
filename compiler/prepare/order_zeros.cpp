#include "compiler/prepare/order_zeros.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// The loop that the code generator would make.
void expandToLoop(AtomicRMWInst& update) {
  Builder builder(&update);
  Type* bits = builder.getIntNTy(update.getType()->getScalarSizeInBits());
  LoadInst* first = builder.CreateLoad(bits, update.getPointerOperand());
  first->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock* attempt = update.getParent()->splitBasicBlock(&update, "attempt");
  BasicBlock* done = attempt->splitBasicBlock(&update, "updated");
  attempt->getTerminator()->eraseFromParent();

  builder.SetInsertPoint(attempt);
  PHINode* expected = builder.CreatePHI(bits, 2);
  Value* old = builder.CreateBitCast(expected, update.getType());
  Value* next = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value* outcome = builder.CreateAtomicCmpXchg(update.getPointerOperand(), expected, builder.CreateBitCast(next, bits),
                                               {}, update.getOrdering(), AtomicOrdering::Monotonic);
  expected->addIncoming(first, first->getParent());
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), attempt);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt);
  replaceAndErase(&update, old);
}

}  // namespace

void orderZeros(Function& function) {
  for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
    if (update->getOperation() == AtomicRMWInst::FMin || update->getOperation() == AtomicRMWInst::FMax) {
      expandToLoop(*update);
    }
  }
  for (IntrinsicInst* call : collect<IntrinsicInst>(function)) {
    const bool isMinimum = call->getIntrinsicID() == Intrinsic::minnum;
    if ((isMinimum || call->getIntrinsicID() == Intrinsic::maxnum) && !call->hasNoSignedZeros()) {
      call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          function.getParent(), isMinimum ? Intrinsic::minimumnum : Intrinsic::maximumnum, call->getType()));
    }
  }
}

}  // namespace weft::compiler
