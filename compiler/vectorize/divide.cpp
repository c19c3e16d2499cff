#include "compiler/vectorize/divide.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/schedule/choose_bundles.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isSigned(Instruction::BinaryOps opcode) { return opcode == Instruction::SDiv || opcode == Instruction::SRem; }
bool isRemainder(Instruction::BinaryOps opcode) { return opcode == Instruction::SRem || opcode == Instruction::URem; }

/// A `double` holds the quotient of 32-bit integers exactly enough, and no divisor makes it trap. `shared` is the
/// divisor of all lanes, if they have one.
Value* divideAsDoubles(Builder& ir, Instruction::BinaryOps opcode, Value* dividend, Value* divisor, Value* shared) {
  // Enough to outweigh two roundings, so that a whole quotient is reached, and too little to reach the next.
  constexpr double kJustOverOne = 1 + 0x1p-50;
  Type* doubles = dividend->getType()->getWithNewType(ir.getDoubleTy());
  const auto toDouble = isSigned(opcode) ? Instruction::SIToFP : Instruction::UIToFP;
  Value* exact = ir.CreateCast(toDouble, dividend, doubles);
  if (shared) {
    Value* inverse = ir.CreateFDiv(ConstantFP::get(ir.getDoubleTy(), kJustOverOne),
                                   ir.CreateCast(toDouble, shared, ir.getDoubleTy()));
    exact = ir.CreateFMul(exact, ir.CreateVectorSplat(componentsOf(doubles), inverse));
  } else {
    exact = ir.CreateFDiv(exact, ir.CreateCast(toDouble, divisor, doubles));
  }
  Value* quotient = ir.CreateFreeze(
      ir.CreateCast(isSigned(opcode) ? Instruction::FPToSI : Instruction::FPToUI, exact, dividend->getType()));
  return isRemainder(opcode) ? ir.CreateSub(dividend, ir.CreateMul(quotient, divisor)) : quotient;
}

/// A dividend as small as a local id needs only the low half of its product with the inverse. Null if it is larger.
Value* divideSmall(Builder& ir, const BinaryOperator& division, Value* dividend) {
  const APInt* divisor = nullptr;
  if (!division.getType()->isIntegerTy(32) || !match(division.getOperand(1), m_StrictlyPositive(divisor)) ||
      divisor->isPowerOf2()) {
    return nullptr;
  }
  const uint64_t most = computeKnownBits(division.getOperand(0), division.getDataLayout()).getMaxValue().getZExtValue();
  const unsigned shift = Log2_64_Ceil(most * divisor->getZExtValue() + 1);
  if (shift >= 32) {
    return nullptr;
  }
  // Rounding the inverse up adds less than `most / 2^shift` to a quotient, and so less than `1 / divisor`.
  const uint64_t inverse = divideCeil(uint64_t{1} << shift, divisor->getZExtValue());
  if (most * inverse > UINT32_MAX) {
    return nullptr;
  }
  Value* quotient = ir.CreateLShr(ir.CreateMul(dividend, ConstantInt::get(dividend->getType(), inverse)), shift);
  return isRemainder(division.getOpcode())
             ? ir.CreateSub(dividend, ir.CreateMul(quotient, ConstantInt::get(dividend->getType(), *divisor)))
             : quotient;
}

/// Below this, the roundings of `divideInMantissas` cannot change a quotient.
constexpr uint64_t kLargestSmallLong = (uint64_t{1} << 48) - 1;

/// From 2^52 to 2^53 the mantissa of a `double` is an integer, so 64-bit lanes get in and out of one without the
/// conversions that are slow on all CPUs and missing on many.
Value* divideInMantissas(Builder& ir, Instruction::BinaryOps opcode, Value* dividend, Value* divisor) {
  Type* longs = dividend->getType();
  Type* doubles = longs->getWithNewType(ir.getDoubleTy());
  const auto number = [&](double value) { return ConstantFP::get(doubles, value); };
  const auto toDouble = [&](Value* value, double added) {
    Value* shifted = ir.CreateBitCast(ir.CreateOr(value, ir.CreateBitCast(number(0x1p52), longs)), doubles);
    return ir.CreateFSub(shifted, number(0x1p52 - added));
  };
  Value* shared = getSplatValue(divisor);
  Value* inverse =
      shared ? ir.CreateVectorSplat(componentsOf(doubles), ir.CreateFDiv(ConstantFP::get(ir.getDoubleTy(), 1),
                                                                         ir.CreateSIToFP(shared, ir.getDoubleTy())))
             : ir.CreateFDiv(number(1), toDouble(divisor, 0));
  // The quotient is the integer nearest to (dividend + 1/2) / divisor - 1/2, which is never a tie.
  Value* near = ir.CreateFSub(ir.CreateFMul(toDouble(dividend, 0.5), inverse), number(0.5));
  Value* rounder = number(0x1.8p52);
  Value* quotient =
      ir.CreateSub(ir.CreateBitCast(ir.CreateFAdd(near, rounder), longs), ir.CreateBitCast(rounder, longs));
  return isRemainder(opcode) ? ir.CreateSub(dividend, ir.CreateMul(quotient, divisor)) : quotient;
}

/// Indices are often computed in 64 bits and seldom need them, so it pays to test for that.
Value* divideNarrowIfSmall(BundleBuilder& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor,
                           Value* active, function_ref<Value*()> divideWide) {
  Builder& ir = builder.ir;
  Value* isLarge =
      ir.CreateICmpUGT(ir.CreateOr(dividend, divisor), ConstantInt::get(divisor->getType(), kLargestSmallLong));
  return builder.choose(
      ir.CreateNot(anyOf(ir, {active ? ir.CreateAnd(isLarge, active) : isLarge})),
      [&] { return divideInMantissas(ir, opcode, dividend, divisor); }, divideWide);
}

}  // namespace

Value* divideLanes(BundleBuilder& builder, BinaryOperator& division, Part part, const Mask& mask) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  Value* dividend = builder.vector(division.getOperand(0), part);
  Value* divisor = builder.vector(division.getOperand(1), part);
  const auto leaveToLlvm = [&] {
    return mayTrap(division, mask) ? divideSafely(builder.ir, opcode, dividend, divisor)
                                   : builder.ir.CreateBinOp(opcode, dividend, divisor);
  };
  if (Value* result = builder.kernel.may(kNarrowDivision) ? divideSmall(builder.ir, division, dividend) : nullptr) {
    return result;
  }
  if (division.getType()->getScalarSizeInBits() <= 32) {
    return isa<Constant>(division.getOperand(1))
               ? leaveToLlvm()
               : divideAsDoubles(builder.ir, opcode, dividend, divisor, getSplatValue(divisor));
  }
  const bool mayBeSmall =
      division.getType()->isIntegerTy(64) && builder.kernel.may(kNarrowDivision) &&
      !match(division.getOperand(1), m_Power2()) &&
      !match(division.getOperand(1), m_SpecificInt_ICMP(CmpInst::ICMP_UGT, APInt(64, kLargestSmallLong)));
  if (!mayBeSmall) {
    return leaveToLlvm();
  }
  const Mask users = builder.rowsOf(&division) == 1 ? mask.acrossRows(builder.ir) : mask;
  return divideNarrowIfSmall(builder, opcode, dividend, divisor, users.of(part), leaveToLlvm);
}

}  // namespace weft::compiler
