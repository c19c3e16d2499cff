#include "compiler/analysis/step.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using StepOf = function_ref<Step(const Value*)>;

/// A pattern that breaks more often than this is no use to a vector.
constexpr uint64_t kShortestPeriod = 4;

const APInt* constantOperand(const Instruction& instruction) {
  const APInt* constant = nullptr;
  return instruction.getNumOperands() == 2 && match(instruction.getOperand(1), m_APInt(constant)) ? constant : nullptr;
}

unsigned widthOf(const Type* type) { return type->isPointerTy() ? 64 : type->getIntegerBitWidth(); }

unsigned trailingZeros(int64_t value) { return countr_zero(static_cast<uint64_t>(value)); }

Step lowBits(const Step& step, unsigned bits) { return {step.stride, std::min(step.bits, bits)}; }

// Strides wrap as the values do, so their arithmetic is unsigned.
Step sum(const Step& left, const Step& right) {
  if (!left.stride || !right.stride) {
    return Step::varying();
  }
  return {static_cast<uint64_t>(*left.stride) + *right.stride, std::min(left.bits, right.bits)};
}

Step scaled(const Step& step, int64_t factor) {
  if (!step.stride) {
    return step;
  }
  return {static_cast<uint64_t>(*step.stride) * factor, std::min(step.bits + trailingZeros(factor), Step::kExact)};
}

/// What is true of any operation: it is likely uniform if its operands are.
Step ofAnything(const Instruction& instruction, StepOf stepOf) {
  const bool isLikelyUniform =
      all_of(instruction.operands(), [&](const Value* each) { return stepOf(each).stride == 0; });
  return isLikelyUniform ? Step::uniform().likely() : Step::varying();
}

Step ofAddress(const GEPOperator& address, StepOf stepOf) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address.collectOffset(cast<Instruction>(address).getDataLayout(), 64, terms, constant)) {
    return Step::varying();
  }
  Step step = stepOf(address.getPointerOperand());
  for (const auto& [index, scale] : terms) {
    Step term = stepOf(index);
    if (!term.isUniform() && widthOf(index->getType()) < 64) {
      term = lowBits(term, widthOf(index->getType()));
    }
    step = sum(step, scaled(term, scale.getSExtValue()));
  }
  return step;
}

Step ofExtension(const Value* source, StepOf stepOf) {
  if (source->getType()->isIntegerTy(1)) {
    return Step::uniform().likely();  // As in `lid - (x > 0)`, which is a clamp.
  }
  // An id is never near the end of its type, so it cannot wrap within a bundle.
  return isa<llvm::Argument>(source) ? stepOf(source) : lowBits(stepOf(source), widthOf(source->getType()));
}

/// Of `/`, `%` and their like by a uniform value: likely `stride`, unless that holds for too few work-items.
Step periodic(const Instruction& instruction, StepOf stepOf, bool keepsStride, unsigned bits = 0) {
  const Step operand = stepOf(instruction.getOperand(0));
  if (!operand.stride || stepOf(instruction.getOperand(1)).stride != 0 ||
      periodOf(instruction, *operand.stride).value_or(kShortestPeriod) < kShortestPeriod) {
    return Step::varying();
  }
  return keepsStride ? lowBits(operand, bits) : Step::uniform().likely();
}

Step ofRightShift(const Instruction& shift, StepOf stepOf) {
  const Step operand = stepOf(shift.getOperand(0));
  const APInt* constant = constantOperand(shift);
  const unsigned width = widthOf(shift.getType());
  if (!constant || constant->uge(width) || !operand.stride || operand.stride == 0 ||
      trailingZeros(*operand.stride) < constant->getZExtValue()) {
    return periodic(shift, stepOf, false);
  }
  const unsigned amount = constant->getZExtValue();
  return {*operand.stride >> amount, std::max(std::min(operand.bits, width), amount) - amount};
}

bool masksAboveStride(const APInt& mask, int64_t stride) { return mask.countr_zero() > trailingZeros(stride); }

Step ofMask(const Instruction& instruction, StepOf stepOf) {
  const Step operand = stepOf(instruction.getOperand(0));
  const APInt* mask = constantOperand(instruction);
  if (!operand.stride || operand.stride == 0) {
    return ofAnything(instruction, stepOf);
  }
  if (!mask) {
    return periodic(instruction, stepOf, true);  // Likely `i & (n - 1)`.
  }
  if (masksAboveStride(*mask, *operand.stride)) {
    return periodic(instruction, stepOf, false);
  }
  return mask->isShiftedMask() ? periodic(instruction, stepOf, true, mask->getActiveBits()) : Step::varying();
}

/// Flipping the low bits subtracts from them, and is how LLVM writes `63 - lid` for a group of 64.
Step ofFlip(const Value* operand, const APInt& mask, StepOf stepOf) {
  const Value* source = operand;
  std::ignore = match(operand, m_ZExt(m_Value(source)));
  const auto* id = dyn_cast<llvm::Argument>(source);
  const std::optional<ConstantRange> range = id ? id->getRange() : std::nullopt;
  const bool flipsAll = mask.isAllOnes() || (range && range->getActiveBits() <= mask.getActiveBits());
  return flipsAll ? scaled(stepOf(operand), -1) : Step::varying();
}

Step likelier(const Step& first, const Step& second) { return either(first, second).likely(); }

Step ofOperation(const Instruction& instruction, StepOf stepOf) {
  auto operand = [&](unsigned index) { return stepOf(instruction.getOperand(index)); };
  const APInt* constant = constantOperand(instruction);
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) {
    return sum(operand(0), operand(1));
  }
  if (instruction.getOpcode() == Instruction::Xor && constant && constant->isMask() && operand(0).stride != 0) {
    return ofFlip(instruction.getOperand(0), *constant, stepOf);
  }
  if (isa<MinMaxIntrinsic>(instruction) || match(&instruction, m_Intrinsic<Intrinsic::usub_sat>())) {
    return likelier(operand(0), operand(1));
  }
  if (match(&instruction, m_Intrinsic<Intrinsic::abs>())) {
    return likelier(operand(0), scaled(operand(0), -1));
  }
  switch (instruction.getOpcode()) {
    case Instruction::Sub:
      return sum(operand(0), scaled(operand(1), -1));
    case Instruction::Mul:
      return constant ? scaled(operand(0), constant->getSExtValue()) : ofAnything(instruction, stepOf);
    case Instruction::Shl:
      return constant && constant->ult(64) ? scaled(operand(0), uint64_t{1} << constant->getZExtValue())
                                           : ofAnything(instruction, stepOf);
    case Instruction::LShr:
    case Instruction::AShr:
      return ofRightShift(instruction, stepOf);
    case Instruction::Or:
    case Instruction::Xor:
      // Fields of bits mostly lie apart, and a butterfly's partners are adjacent once the distance is that of a vector.
      return constant || (operand(0).stride != 0 && operand(1).stride != 0) ? ofAnything(instruction, stepOf)
                                                                            : sum(operand(0), operand(1)).likely();
    case Instruction::And:
      return ofMask(instruction, stepOf);
    case Instruction::UDiv:
    case Instruction::SDiv:
      return periodic(instruction, stepOf, false);
    case Instruction::URem:
    case Instruction::SRem:
      return periodic(instruction, stepOf, true);
    case Instruction::ZExt:
    case Instruction::SExt:
      return ofExtension(instruction.getOperand(0), stepOf);
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::PtrToInt:
    case Instruction::AddrSpaceCast:
      return operand(0);
    case Instruction::IntToPtr:
      return lowBits(operand(0), widthOf(instruction.getOperand(0)->getType()));
    case Instruction::GetElementPtr:
      return ofAddress(cast<GEPOperator>(instruction), stepOf);
    case Instruction::Select:
      return operand(0).isUniform() ? either(operand(1), operand(2)) : likelier(operand(1), operand(2));
    default:
      return ofAnything(instruction, stepOf);
  }
}

bool canHaveStride(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && widthOf(type) >= 8 && widthOf(type) <= 64);
}

}  // namespace

Step either(const Step& first, const Step& second) {
  if (first.stride == second.stride) {
    return lowBits(first, second.bits);
  }
  // A choice between a stride and its opposite is mostly a mirror at a border, and with one value a clamp.
  if (sum(first, second).stride == 0) {
    return (first.stride > 0 ? first : second).likely();
  }
  if (first.stride == 0) {
    return second.likely();
  }
  return second.stride == 0 ? first.likely() : Step::varying();
}

Step stepOfResult(const Instruction& instruction, StepOf stepOf) {
  if (all_of(instruction.operands(), [&](const Value* operand) { return stepOf(operand).isUniform(); })) {
    return Step::uniform();
  }
  if (!canHaveStride(instruction.getType())) {
    return Step::varying();
  }
  const Step step = ofOperation(instruction, stepOf);
  if (!step.stride) {
    return Step::varying();
  }
  const unsigned width = widthOf(instruction.getType());
  return {SignExtend64(*step.stride, width), step.bits >= width ? Step::kExact : step.bits};
}

std::optional<uint64_t> periodOf(const Instruction& instruction, int64_t operandStride) {
  const APInt* constant = constantOperand(instruction);
  if (!constant || operandStride == 0) {
    return std::nullopt;
  }
  auto powerOfTwo = [](uint64_t exponent) { return uint64_t{1} << std::min<uint64_t>(exponent, 63); };
  uint64_t length = 0;
  if (instruction.isIntDivRem()) {
    length = constant->abs().getZExtValue();
  } else if (instruction.isShift()) {
    length = powerOfTwo(constant->getZExtValue());
  } else if (instruction.getOpcode() == Instruction::And) {
    length =
        powerOfTwo(masksAboveStride(*constant, operandStride) ? constant->countr_zero() : constant->getActiveBits());
  } else {
    return std::nullopt;
  }
  return length / AbsoluteValue(operandStride);
}

}  // namespace weft::compiler
