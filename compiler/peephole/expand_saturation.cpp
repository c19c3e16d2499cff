#include "compiler/peephole/expand_saturation.h"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace weft::compiler {

using namespace llvm;

namespace {

Value* expand(Builder& builder, Value* value, Type* type, bool isSigned) {
  const unsigned magnitudeBits = type->getScalarSizeInBits() - unsigned(isSigned);
  const double range = std::ldexp(1, int(magnitudeBits));
  Value* lowest = ConstantFP::get(value->getType(), isSigned ? -range : 0);
  Value* raised = builder.CreateSelect(builder.CreateFCmpOGT(value, lowest), value, lowest);
  Value* result = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, raised, type);
  if (isSigned) {
    result = builder.CreateSelect(builder.CreateFCmpORD(value, value), result, Constant::getNullValue(type));
  }
  return builder.CreateSelect(builder.CreateFCmpOGE(value, ConstantFP::get(value->getType(), range)),
                              ConstantInt::get(type, APInt::getLowBitsSet(type->getScalarSizeInBits(), magnitudeBits)),
                              result);
}

}  // namespace

void expandSaturation(Function& function) {
  for (IntrinsicInst* call : collect<IntrinsicInst>(function)) {
    const bool isSigned = call->getIntrinsicID() == Intrinsic::fptosi_sat;
    // The bounds are beyond the range of a half.
    if ((isSigned || call->getIntrinsicID() == Intrinsic::fptoui_sat) && call->getType()->isVectorTy() &&
        !call->getArgOperand(0)->getType()->getScalarType()->isHalfTy()) {
      Builder builder(call);
      replaceAndErase(call, expand(builder, call->getArgOperand(0), call->getType(), isSigned));
    }
  }
}

}  // namespace weft::compiler
