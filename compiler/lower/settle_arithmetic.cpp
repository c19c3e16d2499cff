#include "compiler/lower/settle_arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;

namespace {

void settleMultiplyAdd(IntrinsicInst* call, bool hasFma) {
  Builder builder(call);
  builder.setFastMathFlags(call->getFastMathFlags());
  const SmallVector<Value*> operands(call->args());
  replaceAndErase(call, hasFma ? builder.CreateIntrinsic(call->getType(), Intrinsic::fma, operands)
                               : builder.CreateFAdd(builder.CreateFMul(operands[0], operands[1]), operands[2]));
}

/// Of two zeros, the code generator would pick by what it knows of them.
void orderZeros(IntrinsicInst* call) {
  const auto ordered = call->getIntrinsicID() == Intrinsic::minnum ? Intrinsic::minimumnum : Intrinsic::maximumnum;
  call->setCalledFunction(Intrinsic::getOrInsertDeclaration(call->getModule(), ordered, call->getType()));
}

}  // namespace

void settleArithmetic(Kernel& kernel) {
  for (Function& function : kernel.module) {
    for (Instruction* instruction : collect<Instruction>(function)) {
      auto* call = dyn_cast<IntrinsicInst>(instruction);
      if (call && call->getIntrinsicID() == Intrinsic::fmuladd) {
        settleMultiplyAdd(call, kernel.target.hasFma);
      } else if (call && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID())) {
        orderZeros(call);
      } else if (instruction->isIntDivRem() && !isPure(*instruction)) {
        Builder builder(instruction);
        auto* division = cast<BinaryOperator>(instruction);
        // A component that is not in use may be undefined.
        Value* divisor = division->getOperand(1);
        divisor = divisor->getType()->isVectorTy() ? builder.CreateFreeze(divisor) : divisor;
        replaceAndErase(division, divideSafely(builder, division->getOpcode(), division->getOperand(0), divisor));
      }
    }
  }
}

}  // namespace weft::compiler
