#include "compiler/lower/expand_float_updates.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/canonicalise_nans.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool addsHalves(const AtomicRMWInst& update) {
  return update.getType()->isHalfTy() &&
         is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, update.getOperation());
}

/// In place of a NaN in `sum`, that of `operand`, or else of `old`, or else the one that the CPU makes.
Value* passOnNan(Builder& builder, const Target& target, Value* sum, Value* old, Value* operand) {
  const auto isNan = [&](Value* value) { return builder.CreateFCmpUNO(value, value); };
  const auto bitsOf = [&](Value* value) { return builder.CreateBitCast(value, builder.getInt16Ty()); };
  Value* nan = bitsOf(ConstantFP::getQNaN(sum->getType(), target.makesNegativeNans));
  for (Value* term : {old, operand}) {
    nan = builder.CreateSelect(isNan(term), bitsOf(term), nan);
  }
  return builder.CreateBitCast(builder.CreateSelect(isNan(sum), nan, bitsOf(sum)), sum->getType());
}

void expandToLoop(AtomicRMWInst& update, const Target& target) {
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
  Value* next = emitStoredValue(builder, update, emitUpdate(builder, target, update, old, update.getValOperand()));
  Value* outcome = builder.CreateAtomicCmpXchg(update.getPointerOperand(), expected, builder.CreateBitCast(next, bits),
                                               {}, update.getOrdering(), AtomicOrdering::Monotonic);
  expected->addIncoming(first, first->getParent());
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), attempt);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), done, attempt);
  replaceAndErase(&update, old);
}

}  // namespace

Value* emitUpdate(Builder& builder, const Target& target, const AtomicRMWInst& update, Value* old, Value* operand) {
  switch (update.getOperation()) {
    case AtomicRMWInst::FMin:
      return builder.CreateMinimumNum(old, operand);
    case AtomicRMWInst::FMax:
      return builder.CreateMaximumNum(old, operand);
    default:
      Value* result = buildAtomicRMWValue(update.getOperation(), builder, old, operand);
      return addsHalves(update) ? passOnNan(builder, target, result, old, operand) : result;
  }
}

Value* emitStoredValue(Builder& builder, const AtomicRMWInst& update, Value* result) {
  return update.isFloatingPointOperation() && !addsHalves(update) ? withCanonicalNan(builder, result) : result;
}

void expandFloatUpdates(Kernel& kernel, Function& function) {
  for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
    if (update->isFloatingPointOperation()) {
      expandToLoop(*update, kernel.target);
    }
  }
}

}  // namespace weft::compiler
