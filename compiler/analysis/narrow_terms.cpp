#include "compiler/analysis/narrow_terms.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Kind = NarrowTerm::Kind;

/// `widen` matches an operand of the subtraction, given the pattern of an operand of the comparison.
bool matchDistance(Value* value, Value*& a, Value*& b, const auto& widen) {
  CmpPredicate predicate;
  const auto difference = [&](Value* const& left, Value* const& right) {
    return m_Sub(widen(m_Deferred(left)), widen(m_Deferred(right)));
  };
  const auto comparison = m_ICmp(predicate, m_Value(a), m_Value(b));
  return (match(value, m_Select(comparison, difference(a, b), difference(b, a))) &&
          (predicate == CmpInst::ICMP_UGT || predicate == CmpInst::ICMP_UGE)) ||
         (match(value, m_Select(comparison, difference(b, a), difference(a, b))) &&
          (predicate == CmpInst::ICMP_ULT || predicate == CmpInst::ICMP_ULE));
}

bool isDistance(Value* value, Value*& a, Value*& b) {
  Value* narrow = nullptr;
  if (match(value, m_ZExt(m_Value(narrow)))) {
    return match(narrow, m_Sub(m_UMax(m_Value(a), m_Value(b)), m_c_UMin(m_Deferred(a), m_Deferred(b)))) ||
           matchDistance(narrow, a, b, [](auto operand) { return operand; });
  }
  return match(value, m_Intrinsic<Intrinsic::abs>(m_Sub(m_ZExt(m_Value(a)), m_ZExt(m_Value(b))))) ||
         matchDistance(value, a, b, [](auto operand) { return m_ZExt(operand); });
}

std::optional<NarrowTerm> ofWidened(Kind kind, const Value* left, const Value* right) {
  if (!isa<ZExtInst, SExtInst>(left) || !isa<ZExtInst, SExtInst>(right)) {
    return std::nullopt;
  }
  const auto operand = [](const Value* wide) {
    return NarrowTerm::Operand{cast<CastInst>(wide)->getOperand(0), isa<SExtInst>(wide)};
  };
  return NarrowTerm{kind, {operand(left), operand(right)}};
}

std::optional<NarrowTerm> ofAnyWidth(Value* value) {
  Value* a = nullptr;
  Value* b = nullptr;
  if (isDistance(value, a, b)) {
    return NarrowTerm{Kind::Distance, {{{a, false}, {b, false}}}};
  }
  if (!match(value, m_Mul(m_Value(a), m_Value(b)))) {
    return std::nullopt;
  }
  return a == b && match(a, m_Sub(m_Value(), m_Value()))
             ? ofWidened(Kind::SquaredDistance, cast<User>(a)->getOperand(0), cast<User>(a)->getOperand(1))
             : ofWidened(Kind::Product, a, b);
}

}  // namespace

std::optional<NarrowTerm> NarrowTerm::of(Value* value) {
  const std::optional<NarrowTerm> term = ofAnyWidth(value);
  const Type* type = term ? term->operands[0].value->getType() : nullptr;
  return type && type == term->operands[1].value->getType() &&
                 (type->isIntOrIntVectorTy(8) || type->isIntOrIntVectorTy(16))
             ? term
             : std::nullopt;
}

}  // namespace weft::compiler
