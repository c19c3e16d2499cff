#include "compiler/vectorize/freeze.h"

#include <llvm/Analysis/ValueTracking.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool mayFoldToPoison(const Value* value) {
  // The flags that integer operations keep in a bundle play no part in folding.
  return isa<BinaryOperator, CastInst, CmpInst, CallInst>(value) && !value->getType()->isAggregateType() &&
         canCreatePoison(cast<Operator>(value), /*ConsiderFlagsAndMetadata=*/isa<FPMathOperator>(value));
}

}  // namespace

Value* freezeIfPoison(Builder& builder, Value* result) {
  if (auto* constant = dyn_cast<Constant>(result)) {
    return zeroWhereUndefined(constant);
  }
  return mayFoldToPoison(result) ? builder.CreateFreeze(result) : result;
}

void removeFreezes(Function& function) {
  for (FreezeInst* frozen : collect<FreezeInst>(function)) {
    Value* value = frozen->getOperand(0);
    if (auto* constant = dyn_cast<Constant>(value)) {
      replaceAndErase(frozen, zeroWhereUndefined(constant));
    } else if (mayFoldToPoison(value)) {
      replaceAndErase(frozen, value);
    }
  }
}

}  // namespace weft::compiler
