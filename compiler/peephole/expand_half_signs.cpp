#include "compiler/peephole/expand_half_signs.h"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

void expandHalfSigns(Function& function) {
  for (IntrinsicInst* call : collect<IntrinsicInst>(function)) {
    Type* type = call->getType();
    if (call->getIntrinsicID() != Intrinsic::copysign || !type->getScalarType()->isHalfTy()) {
      continue;
    }
    Builder builder(call);
    const auto bitsOf = [&](unsigned operand, uint16_t mask) {
      return builder.CreateAnd(
          builder.CreateBitCast(call->getArgOperand(operand), type->getWithNewType(builder.getInt16Ty())), mask);
    };
    Value* magnitude = bitsOf(0, 0x7fff);
    replaceAndErase(call, builder.CreateBitCast(builder.CreateOr(magnitude, bitsOf(1, 0x8000)), type));
  }
}

}  // namespace weft::compiler
