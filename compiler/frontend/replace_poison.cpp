#include "compiler/frontend/replace_poison.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// Vectors are put together on top of poison, of which nothing remains.
bool isScaffolding(const Use& operand) {
  return isa<ShuffleVectorInst, InsertElementInst>(operand.getUser()) && isa<PoisonValue>(operand) &&
         operand->getType()->isVectorTy();
}

void replaceIn(Use& operand) {
  auto* constant = dyn_cast<Constant>(operand);
  if (!constant || !(isa<PoisonValue>(constant) || constant->containsPoisonElement()) || isScaffolding(operand)) {
    return;
  }
  Type* type = constant->getType();
  operand.set(match(constant, m_Undef())
                  ? Constant::getNullValue(type)
                  : Constant::replaceUndefsWith(constant, Constant::getNullValue(type->getScalarType())));
}

}  // namespace

void replacePoison(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      for_each(instruction.operands(), replaceIn);
    }
  }
}

}  // namespace weft::compiler
