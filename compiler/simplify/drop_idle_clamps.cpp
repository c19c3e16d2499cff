#include "compiler/simplify/drop_idle_clamps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr double kUnknown = INFINITY;

/// Upper bounds on the magnitudes of floating-point values. One that has a bound is not NaN.
class Magnitudes {
 public:
  double of(const Value* value) const {
    const APFloat* constant = nullptr;
    if (match(value, m_APFloat(constant))) {
      return constant->isFinite() ? std::abs(constant->convertToDouble()) : kUnknown;
    }
    return known_.lookup_or(value, kUnknown);
  }

  /// Its operands must have been noted.
  void note(const Instruction& instruction) {
    // More than any rounding adds, even in half precision.
    const double bound = beforeRounding(instruction) * 1.001 + 1e-6;
    if (bound < APFloat::getLargest(instruction.getType()->getScalarType()->getFltSemantics()).convertToDouble()) {
      known_[&instruction] = bound;
    }
  }

 private:
  double beforeRounding(const Instruction& instruction) const {
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    switch (instruction.getOpcode()) {
      case Instruction::UIToFP:
        return std::ldexp(
            1, int(computeKnownBits(instruction.getOperand(0), instruction.getDataLayout()).countMaxActiveBits()));
      case Instruction::SIToFP:
        return std::ldexp(1,
                          int(ComputeMaxSignificantBits(instruction.getOperand(0), instruction.getDataLayout())) - 1);
      case Instruction::FNeg:
      case Instruction::FPExt:
      case Instruction::FPTrunc:
        return operand(0);
      case Instruction::FAdd:
      case Instruction::FSub:
        return operand(0) + operand(1);
      case Instruction::FMul:
        return operand(0) * operand(1);
      case Instruction::FDiv:
        return isa<ConstantFP>(instruction.getOperand(1)) && operand(1) != kUnknown ? operand(0) / operand(1)
                                                                                    : kUnknown;
      case Instruction::Select:
        return ofChoice(cast<SelectInst>(instruction));
      default:
        break;
    }
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    switch (call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
      case Intrinsic::fma:
        return operand(0) * operand(1) + operand(2);
      case Intrinsic::minimumnum:
      case Intrinsic::maximumnum:
        return std::max(operand(0), operand(1));
      case Intrinsic::fabs:
      case Intrinsic::floor:
      case Intrinsic::ceil:
      case Intrinsic::roundeven:
        return operand(0) + 1;
      default:
        return kUnknown;
    }
  }

  double ofChoice(const SelectInst& choice) const {
    const Value* low = nullptr;
    const Value* high = nullptr;
    const bool clamps = match(&choice, m_OrdFMin(m_OrdFMax(m_Value(), m_Value(low)), m_Value(high)));
    return clamps ? std::max(of(low), of(high)) : std::max(of(choice.getTrueValue()), of(choice.getFalseValue()));
  }

  DenseMap<const Value*, double> known_;
};

/// Null unless `instruction` is a clamp that does nothing.
Value* withoutClamp(Instruction& instruction, const Magnitudes& magnitudes) {
  Value* number = nullptr;
  const APFloat* limit = nullptr;
  CmpPredicate predicate;
  if (auto* choice = dyn_cast<SelectInst>(&instruction); choice && isa<ConstantInt>(choice->getCondition())) {
    return cast<ConstantInt>(choice->getCondition())->isOne() ? choice->getTrueValue() : choice->getFalseValue();
  }
  if (match(&instruction, m_FCmp(predicate, m_Value(number), m_APFloat(limit))) &&
      magnitudes.of(number) < std::abs(limit->convertToDouble())) {
    return ConstantInt::getBool(instruction.getType(),
                                FCmpInst::compare(APFloat::getZero(limit->getSemantics()), *limit, predicate));
  }
  if (match(&instruction, m_Intrinsic<Intrinsic::fptosi_sat>(m_Value(number))) &&
      magnitudes.of(number) < std::ldexp(1, int(instruction.getType()->getScalarSizeInBits()) - 1)) {
    return Builder(&instruction).CreateFPToSI(number, instruction.getType());
  }
  return nullptr;
}

}  // namespace

void dropIdleClamps(Function& function) {
  Magnitudes magnitudes;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : make_early_inc_range(*block)) {
      if (Value* plain = withoutClamp(instruction, magnitudes)) {
        replaceAndErase(&instruction, plain);
      } else if (instruction.getType()->isFPOrFPVectorTy()) {
        magnitudes.note(instruction);
      }
    }
  }
}

}  // namespace weft::compiler
