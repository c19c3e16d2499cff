#include "compiler/analysis/induction.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

std::optional<Induction> Induction::of(const PHINode& phi, const Loop& loop) {
  auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  const auto* address = dyn_cast_or_null<GetElementPtrInst>(next);
  const bool steps = address ? address->getPointerOperand() == &phi && phi.getType()->isPointerTy()
                             : next && phi.getType()->isIntegerTy() && phi.getType()->getIntegerBitWidth() <= 64 &&
                                   (match(next, m_c_Add(m_Specific(&phi), m_Value())) ||
                                    match(next, m_Sub(m_Specific(&phi), m_Value())));
  return steps ? std::optional(Induction{const_cast<PHINode*>(&phi), next}) : std::nullopt;
}

SmallVector<Value*, 2> Induction::stepOperands() const {
  if (isPointer()) {
    return to_vector_of<Value*, 2>(drop_begin(next->operand_values()));
  }
  return {next->getOperand(next->getOperand(0) == phi ? 1 : 0)};
}

std::optional<int64_t> Induction::constantStep() const {
  if (isPointer()) {
    APInt bytes(64, 0);
    return cast<GetElementPtrInst>(next)->accumulateConstantOffset(phi->getDataLayout(), bytes)
               ? std::optional(bytes.getSExtValue())
               : std::nullopt;
  }
  const auto* amount = dyn_cast<ConstantInt>(stepOperands().front());
  if (!amount) {
    return std::nullopt;
  }
  return (next->getOpcode() == Instruction::Sub ? -amount->getValue() : amount->getValue()).getSExtValue();
}

Value* Induction::emitStep(Builder& builder) const {
  if (isPointer()) {
    return emitGEPOffset(&builder, phi->getDataLayout(), next, /*NoAssumptions=*/true);
  }
  Value* amount = stepOperands().front();
  return next->getOpcode() == Instruction::Sub ? builder.CreateNeg(amount) : amount;
}

Value* Induction::emitAt(Builder& builder, Value* distance, const Loop& loop) const {
  Value* start = phi->getIncomingValueForBlock(loop.getLoopPredecessor());
  return isPointer() ? builder.CreatePtrAdd(start, distance) : builder.CreateAdd(start, distance);
}

}  // namespace weft::compiler
