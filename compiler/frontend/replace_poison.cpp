#include "compiler/frontend/replace_poison.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Vectors are put together on top of poison, of which nothing remains.
bool isScaffolding(const Use& operand) {
  return isa<ShuffleVectorInst, InsertElementInst>(operand.getUser()) && isa<PoisonValue>(operand) &&
         operand->getType()->isVectorTy();
}

void takeOnlyRealComponents(ShuffleVectorInst& shuffle) {
  const int real = componentsOf(shuffle.getOperand(0)->getType()) * (isa<UndefValue>(shuffle.getOperand(1)) ? 1 : 2);
  shuffle.setShuffleMask(
      map_to_vector(shuffle.getShuffleMask(), [&](int source) { return source >= 0 && source < real ? source : 0; }));
}

}  // namespace

void replacePoison(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    for (Use& operand : instruction.operands()) {
      if (auto* constant = dyn_cast<Constant>(operand); constant && !isScaffolding(operand)) {
        operand.set(zeroWhereUndefined(constant));
      }
    }
  }
  for (ShuffleVectorInst* shuffle : collect<ShuffleVectorInst>(function)) {
    takeOnlyRealComponents(*shuffle);
  }
  for (AllocaInst* variable : collect<AllocaInst>(function)) {
    if (Type* type = variable->getAllocatedType(); type->isVectorTy()) {
      Builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateAlignedStore(Constant::getNullValue(type), variable, variable->getAlign());
    }
  }
}

}  // namespace weft::compiler
