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

/// Clang reaches the fourth component of a 3-vector, as in `v.hi.y`, by its index.
bool isBeyond(const Value* vector, const Value* index) {
  const auto* known = dyn_cast<ConstantInt>(index);
  return known && known->uge(componentsOf(vector->getType()));
}

void passOverAbsentComponents(Function& function) {
  for (ExtractElementInst* read : collect<ExtractElementInst>(function)) {
    if (isBeyond(read->getVectorOperand(), read->getIndexOperand())) {
      replaceAndErase(read, Constant::getNullValue(read->getType()));
    }
  }
  for (InsertElementInst* write : collect<InsertElementInst>(function)) {
    if (isBeyond(write, write->getOperand(2))) {
      replaceAndErase(write, write->getOperand(0));
    }
  }
}

}  // namespace

void replacePoison(Function& function) {
  passOverAbsentComponents(function);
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
      // With the fourth component of a 3-vector, which would otherwise be carried round every loop that calls this.
      type = FixedVectorType::get(type->getScalarType(), componentsOf(type) == 3 ? 4 : componentsOf(type));
      Builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
          .CreateAlignedStore(Constant::getNullValue(type), variable, variable->getAlign());
    }
  }
}

void keepNansAndInfinities(Function& function) {
  const auto withoutPromises = [&](AttributeList attributes) {
    for (const unsigned index : attributes.indexes()) {
      attributes = attributes.removeAttributeAtIndex(function.getContext(), index, Attribute::NoFPClass);
    }
    return attributes.removeFnAttribute(function.getContext(), "no-nans-fp-math")
        .removeFnAttribute(function.getContext(), "no-infs-fp-math");
  };
  function.setAttributes(withoutPromises(function.getAttributes()));
  for (Instruction& instruction : instructions(function)) {
    if (isa<FPMathOperator>(instruction)) {
      instruction.setHasNoNaNs(false);
      instruction.setHasNoInfs(false);
    }
    if (auto* call = dyn_cast<CallInst>(&instruction)) {
      call->setAttributes(withoutPromises(call->getAttributes()));
    }
  }
}

}  // namespace weft::compiler
