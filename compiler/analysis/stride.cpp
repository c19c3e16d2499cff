#include "compiler/analysis/stride.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cost/tuning.h"
#include "compiler/ir/inputs.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using StrideOf = function_ref<Stride(const Value*)>;

const APInt* constantOperand(const Instruction& instruction) {
  const APInt* constant = nullptr;
  return instruction.getNumOperands() == 2 && match(instruction.getOperand(1), m_APInt(constant)) ? constant : nullptr;
}

unsigned widthOf(const Type* type) { return type->isPointerTy() ? 64 : type->getIntegerBitWidth(); }

unsigned trailingZeros(int64_t value) { return countr_zero(static_cast<uint64_t>(value)); }

Stride lowBits(const Stride& stride, unsigned bits) { return {stride.amount, std::min(stride.bits, bits)}; }

// Strides wrap as the values do, so their arithmetic is unsigned.
Stride sum(const Stride& left, const Stride& right) {
  if (!left.amount || !right.amount) {
    return Stride::varying();
  }
  return {static_cast<uint64_t>(*left.amount) + *right.amount, std::min(left.bits, right.bits)};
}

Stride scaled(const Stride& stride, int64_t factor) {
  if (!stride.amount) {
    return stride;
  }
  return {static_cast<uint64_t>(*stride.amount) * factor,
          std::min(stride.bits + trailingZeros(factor), Stride::kExact)};
}

/// What is true of any operation: it is likely uniform if its operands are.
Stride ofAnything(const Instruction& instruction, StrideOf strideOf) {
  const bool isLikelyUniform =
      all_of(instruction.operands(), [&](const Value* each) { return strideOf(each).amount == 0; });
  return isLikelyUniform ? Stride::uniform().likely() : Stride::varying();
}

Stride ofAddress(const GEPOperator& address, StrideOf strideOf) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address.collectOffset(cast<Instruction>(address).getDataLayout(), 64, terms, constant)) {
    return Stride::varying();
  }
  Stride stride = strideOf(address.getPointerOperand());
  for (const auto& [index, scale] : terms) {
    Stride term = strideOf(index);
    if (!term.isUniform() && widthOf(index->getType()) < 64) {
      term = lowBits(term, widthOf(index->getType()));
    }
    stride = sum(stride, scaled(term, scale.getSExtValue()));
  }
  return stride;
}

Stride ofExtension(const Value* source, StrideOf strideOf) {
  if (source->getType()->isIntegerTy(1)) {
    return Stride::uniform().likely();  // As in `lid - (x > 0)`, which is a clamp.
  }
  // An id is never near the end of its type, so it cannot wrap within a bundle.
  const auto* id = dyn_cast<llvm::Argument>(source);
  return id && id->getArgNo() < indexOf(Input::Parameters) ? strideOf(source)
                                                           : lowBits(strideOf(source), widthOf(source->getType()));
}

/// Of `/`, `%` and their like by a uniform value: likely to keep it, unless that holds for too few work-items.
Stride periodic(const Instruction& instruction, StrideOf strideOf, bool keepsStride, unsigned bits = 0) {
  const Stride operand = strideOf(instruction.getOperand(0));
  if (!operand.amount || strideOf(instruction.getOperand(1)).amount != 0 ||
      periodOf(instruction, *operand.amount).value_or(tuning::kShortestPeriod) < tuning::kShortestPeriod) {
    return Stride::varying();
  }
  return keepsStride ? lowBits(operand, bits) : Stride::uniform().likely();
}

Stride ofRightShift(const Instruction& shift, StrideOf strideOf) {
  const Stride operand = strideOf(shift.getOperand(0));
  const APInt* constant = constantOperand(shift);
  const unsigned width = widthOf(shift.getType());
  if (!constant || constant->uge(width) || !operand.amount || operand.amount == 0 ||
      trailingZeros(*operand.amount) < constant->getZExtValue()) {
    return periodic(shift, strideOf, false);
  }
  const unsigned amount = constant->getZExtValue();
  return {*operand.amount >> amount, std::max(std::min(operand.bits, width), amount) - amount};
}

bool masksAboveStride(const APInt& mask, int64_t stride) { return mask.countr_zero() > trailingZeros(stride); }

Stride ofMask(const Instruction& instruction, StrideOf strideOf) {
  const Stride operand = strideOf(instruction.getOperand(0));
  const APInt* mask = constantOperand(instruction);
  if (!operand.amount || operand.amount == 0) {
    return ofAnything(instruction, strideOf);
  }
  if (!mask) {
    return periodic(instruction, strideOf, true);  // Likely `i & (n - 1)`.
  }
  if (masksAboveStride(*mask, *operand.amount)) {
    return periodic(instruction, strideOf, false);
  }
  return mask->isShiftedMask() ? periodic(instruction, strideOf, true, mask->getActiveBits()) : Stride::varying();
}

/// Flipping the low bits subtracts from them, and is how LLVM writes `63 - lid` for a group of 64.
Stride ofFlip(const Value* operand, const APInt& mask, StrideOf strideOf) {
  const Value* source = operand;
  std::ignore = match(operand, m_ZExt(m_Value(source)));
  const auto* id = dyn_cast<llvm::Argument>(source);
  const std::optional<ConstantRange> range = id ? id->getRange() : std::nullopt;
  const bool flipsAll = mask.isAllOnes() || (range && range->getActiveBits() <= mask.getActiveBits());
  return flipsAll ? scaled(strideOf(operand), -1) : Stride::varying();
}

Stride likelier(const Stride& first, const Stride& second) { return either(first, second).likely(); }

Stride ofOperation(const Instruction& instruction, StrideOf strideOf) {
  auto operand = [&](unsigned index) { return strideOf(instruction.getOperand(index)); };
  const APInt* constant = constantOperand(instruction);
  if (match(&instruction, m_AddLike(m_Value(), m_Value()))) {
    return sum(operand(0), operand(1));
  }
  if (instruction.getOpcode() == Instruction::Xor && constant && constant->isMask() && operand(0).amount != 0) {
    return ofFlip(instruction.getOperand(0), *constant, strideOf);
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
      return constant ? scaled(operand(0), constant->getSExtValue()) : ofAnything(instruction, strideOf);
    case Instruction::Shl:
      return constant && constant->ult(64) ? scaled(operand(0), uint64_t{1} << constant->getZExtValue())
                                           : ofAnything(instruction, strideOf);
    case Instruction::LShr:
    case Instruction::AShr:
      return ofRightShift(instruction, strideOf);
    case Instruction::Or:
    case Instruction::Xor:
      // Fields of bits mostly lie apart, and a butterfly's partners are adjacent once the distance is that of a vector.
      return constant || (operand(0).amount != 0 && operand(1).amount != 0) ? ofAnything(instruction, strideOf)
                                                                            : sum(operand(0), operand(1)).likely();
    case Instruction::And:
      return ofMask(instruction, strideOf);
    case Instruction::UDiv:
    case Instruction::SDiv:
      return periodic(instruction, strideOf, false);
    case Instruction::URem:
    case Instruction::SRem:
      return periodic(instruction, strideOf, true);
    case Instruction::ZExt:
    case Instruction::SExt:
      return ofExtension(instruction.getOperand(0), strideOf);
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::PtrToInt:
    case Instruction::AddrSpaceCast:
      return operand(0);
    case Instruction::IntToPtr:
      return lowBits(operand(0), widthOf(instruction.getOperand(0)->getType()));
    case Instruction::GetElementPtr:
      return ofAddress(cast<GEPOperator>(instruction), strideOf);
    case Instruction::Select:
      return operand(0).isUniform() ? either(operand(1), operand(2)) : likelier(operand(1), operand(2));
    default:
      return ofAnything(instruction, strideOf);
  }
}

bool canHaveStride(const Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && widthOf(type) >= 8 && widthOf(type) <= 64);
}

}  // namespace

Stride either(const Stride& first, const Stride& second) {
  if (first.amount == second.amount) {
    return lowBits(first, second.bits);
  }
  // A choice between a stride and its opposite is mostly a mirror at a border, and with one value a clamp.
  if (sum(first, second).amount == 0) {
    return (first.amount > 0 ? first : second).likely();
  }
  if (first.amount == 0) {
    return second.likely();
  }
  return second.amount == 0 ? first.likely() : Stride::varying();
}

Stride strideOfResult(const Instruction& instruction, StrideOf strideOf) {
  if (all_of(instruction.operands(), [&](const Value* operand) { return strideOf(operand).isUniform(); })) {
    return Stride::uniform();
  }
  if (!canHaveStride(instruction.getType())) {
    return Stride::varying();
  }
  const Stride stride = ofOperation(instruction, strideOf);
  if (!stride.amount) {
    return Stride::varying();
  }
  const unsigned width = widthOf(instruction.getType());
  return {SignExtend64(*stride.amount, width), stride.bits >= width ? Stride::kExact : stride.bits};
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
