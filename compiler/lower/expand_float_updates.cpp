#include "compiler/lower/expand_float_updates.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/canonicalise_nans.h"

namespace weft::compiler {

using namespace llvm;

namespace {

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
  Value* next = emitStoredValue(builder, update, emitUpdate(builder, update, old, update.getValOperand()));
  Value* outcome = builder.CreateAtomicCmpXchg(update.getPointerOperand(), expected, builder.CreateBitCast(next, bits),
                                               {}, update.getOrdering(), AtomicOrdering::Monotonic);
  expected->addIncoming(first, first->getParent());
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), attempt);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt);
  replaceAndErase(&update, old);
}

}  // namespace

Value* emitUpdate(Builder& builder, const AtomicRMWInst& update, Value* old, Value* operand) {
  switch (update.getOperation()) {
    case AtomicRMWInst::FMin:
      return builder.CreateMinimumNum(old, operand);
    case AtomicRMWInst::FMax:
      return builder.CreateMaximumNum(old, operand);
    default:
      return buildAtomicRMWValue(update.getOperation(), builder, old, operand);
  }
}

Value* emitStoredValue(Builder& builder, const AtomicRMWInst& update, Value* result) {
  return update.isFloatingPointOperation() ? withCanonicalNan(builder, result) : result;
}

void expandFloatUpdates(Function& function) {
  for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
    if (update->isFloatingPointOperation()) {
      expandToLoop(*update);
    }
  }
}

}  // namespace weft::compiler
