#include "compiler/peephole/fold_negations.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool canNegateInPlace(const Value* mask) {
  return mask->hasOneUse() && (isa<CmpInst>(mask) || match(mask, m_Or(m_Value(), m_Value())));
}

Value* negateInPlace(Instruction* mask) {
  if (auto* comparison = dyn_cast<CmpInst>(mask)) {
    comparison->setPredicate(comparison->getInversePredicate());
    return comparison;
  }
  Builder builder(mask);
  const auto negated = map_to_vector(mask->operand_values(), [&](Value* operand) {
    return canNegateInPlace(operand) ? negateInPlace(cast<Instruction>(operand)) : builder.CreateNot(operand);
  });
  Value* both = builder.CreateAnd(negated[0], negated[1]);
  replaceAndErase(mask, both);
  return both;
}

}  // namespace

void foldNegations(Function& function) {
  const auto negations = filter_to_vector(collect<BinaryOperator>(function), [](BinaryOperator* each) {
    return each->getType()->isVectorTy() && each->getType()->isIntOrIntVectorTy(1) && match(each, m_Not(m_Value()));
  });
  for (BinaryOperator* negation : negations) {
    if (Value* mask = nullptr; match(negation, m_Not(m_Value(mask))) && canNegateInPlace(mask)) {
      replaceAndErase(negation, negateInPlace(cast<Instruction>(mask)));
    }
  }
}

}  // namespace weft::compiler
