#include "compiler/simplify/separate_bounds.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// How the comparison of `a | b` with a bound is made of those of `a` and of `b`, if it only looks at high bits.
std::optional<Instruction::BinaryOps> combinationFor(CmpInst::Predicate predicate, const APInt& bound) {
  if ((predicate == CmpInst::ICMP_ULT && bound.isPowerOf2()) || (predicate == CmpInst::ICMP_SGT && bound.isAllOnes())) {
    return Instruction::And;
  }
  if ((predicate == CmpInst::ICMP_UGT && bound.isMask()) || (predicate == CmpInst::ICMP_SLT && bound.isZero())) {
    return Instruction::Or;
  }
  return std::nullopt;
}

Value* compareEach(Builder& builder, const ICmpInst& comparison, Value* merged, Instruction::BinaryOps combination) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (!match(merged, m_OneUse(m_Or(m_Value(left), m_Value(right)))) ||
      cast<PossiblyDisjointInst>(merged)->isDisjoint()) {
    return builder.CreateICmp(comparison.getPredicate(), merged, comparison.getOperand(1));
  }
  Value* first = compareEach(builder, comparison, left, combination);
  return builder.CreateBinOp(combination, first, compareEach(builder, comparison, right, combination));
}

}  // namespace

void separateBounds(Function& function) {
  for (ICmpInst* comparison : collect<ICmpInst>(function)) {
    const APInt* bound = nullptr;
    if (!match(comparison, m_ICmp(m_Or(m_Value(), m_Value()), m_APInt(bound)))) {
      continue;
    }
    if (const auto combination = combinationFor(comparison->getPredicate(), *bound)) {
      Builder builder(comparison);
      replaceAndErase(comparison, compareEach(builder, *comparison, comparison->getOperand(0), *combination));
    }
  }
}

}  // namespace weft::compiler
