// Arithmetic, logic and bit instructions.

#include "compiler/ir/basics.h"
#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/newer.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

using llvm::BinaryOperator;

struct Operation {
  spv::Op opcode;
  BinaryOperator::BinaryOps operation;
  unsigned scalars;
};

/// Clang does not always tell Booleans from integers.
constexpr unsigned kBits = kIntegers | kBools;

constexpr Operation kOperations[] = {
    {spv::OpIAdd, BinaryOperator::Add, kBits},
    {spv::OpISub, BinaryOperator::Sub, kBits},
    {spv::OpIMul, BinaryOperator::Mul, kBits},
    {spv::OpUDiv, BinaryOperator::UDiv, kIntegers},
    {spv::OpSDiv, BinaryOperator::SDiv, kIntegers},
    {spv::OpUMod, BinaryOperator::URem, kIntegers},
    {spv::OpSRem, BinaryOperator::SRem, kIntegers},
    {spv::OpFAdd, BinaryOperator::FAdd, kFloats},
    {spv::OpFSub, BinaryOperator::FSub, kFloats},
    {spv::OpFMul, BinaryOperator::FMul, kFloats},
    {spv::OpFDiv, BinaryOperator::FDiv, kFloats},
    {spv::OpShiftLeftLogical, BinaryOperator::Shl, kIntegers},
    {spv::OpShiftRightLogical, BinaryOperator::LShr, kIntegers},
    {spv::OpShiftRightArithmetic, BinaryOperator::AShr, kIntegers},
    {spv::OpBitwiseAnd, BinaryOperator::And, kBits},
    {spv::OpBitwiseOr, BinaryOperator::Or, kBits},
    {spv::OpBitwiseXor, BinaryOperator::Xor, kBits},
    {spv::OpLogicalAnd, BinaryOperator::And, kBools},
    {spv::OpLogicalOr, BinaryOperator::Or, kBools},
};

struct DotProduct {
  spv::Op opcode;
  bool isFirstSigned;
  bool isSecondSigned;
  bool accumulates;
};

constexpr DotProduct kDotProducts[] = {
    {spv::OpSDot, true, true, false},        {spv::OpUDot, false, false, false},
    {spv::OpSUDot, true, false, false},      {spv::OpSDotAccSat, true, true, true},
    {spv::OpUDotAccSat, false, false, true}, {spv::OpSUDotAccSat, true, false, true},
};

Value* withWrapFlags(const Reader& reader, Value* result) {
  auto* instruction = llvm::dyn_cast<BinaryOperator>(result);
  if (instruction && llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    const Id id = reader.instruction().result;
    instruction->setHasNoSignedWrap(reader.annotations.has(id, spv::DecorationNoSignedWrap));
    instruction->setHasNoUnsignedWrap(reader.annotations.has(id, spv::DecorationNoUnsignedWrap));
  }
  return result;
}

/// SPIR-V leaves only the result of too long a shift undefined. LLVM would spread that to whatever uses it.
Value* shiftCount(Reader& reader, llvm::Type* type) {
  Value* count = reader.value(1, kIntegers);
  reader.require(widthOf(count->getType()) == widthOf(type), "there must be a count for each component");
  return reader.builder.CreateAnd(reader.builder.CreateZExtOrTrunc(count, type), type->getScalarSizeInBits() - 1);
}

/// Other divisions are made safe later, but one of two constants is folded here.
Value* operate(Builder& builder, BinaryOperator::BinaryOps operation, Value* left, Value* right) {
  const bool mayFoldToPoison =
      BinaryOperator::isIntDivRem(operation) && llvm::isa<llvm::Constant>(left) && llvm::isa<llvm::Constant>(right);
  return mayFoldToPoison ? divideSafely(builder, operation, left, right) : builder.CreateBinOp(operation, left, right);
}

bool allows(const Reader& reader, Id result, uint32_t liberty) {
  return (reader.annotations.number(result, spv::DecorationFPFastMathMode).value_or(0) & liberty) != 0;
}

/// a * b + c => mad(a, b, c), where both instructions allow it. Otherwise null.
Value* contract(Reader& reader, bool subtracts) {
  Builder& builder = reader.builder;
  const Instruction& instruction = reader.instruction();
  constexpr uint32_t kLiberty = spv::FPFastMathModeAllowContractFastINTELMask;
  for (const unsigned side : {0, 1}) {
    auto* product = llvm::dyn_cast<BinaryOperator>(reader.object(side).value);
    if (product && product->getOpcode() == BinaryOperator::FMul && product->getParent() == builder.GetInsertBlock() &&
        allows(reader, instruction[side], kLiberty) && allows(reader, instruction.result, kLiberty)) {
      std::array<Value*, 3> operands = {product->getOperand(0), product->getOperand(1), reader.object(1 - side).value};
      Value*& subtracted = operands[side == 1 ? 0 : 2];
      subtracted = subtracts ? builder.CreateFNeg(subtracted) : subtracted;
      return builder.CreateIntrinsic(product->getType(), llvm::Intrinsic::fmuladd, operands);
    }
  }
  return nullptr;
}

/// x / 3 => x * (1 / 3), where the instruction allows it. Otherwise null.
Value* multiplyByReciprocal(Reader& reader, Value* dividend, Value* divisor) {
  if (!llvm::isa<llvm::Constant>(divisor) ||
      !allows(reader, reader.instruction().result, spv::FPFastMathModeAllowRecipMask)) {
    return nullptr;
  }
  Value* reciprocal = reader.builder.CreateFDiv(llvm::ConstantFP::get(divisor->getType(), 1), divisor);
  const bool isNormal = llvm::isa<llvm::Constant>(reciprocal) && llvm::cast<llvm::Constant>(reciprocal)->isNormalFP();
  return isNormal ? reader.builder.CreateFMul(dividend, reciprocal) : nullptr;
}

Value* binary(Reader& reader, const Operation& row) {
  llvm::Type* type = reader.resultType(row.scalars);
  Value* left = reader.value(0, type);
  Value* right = BinaryOperator::isShift(row.operation) ? shiftCount(reader, type) : reader.value(1, type);
  Value* relaxed = row.opcode == spv::OpFAdd || row.opcode == spv::OpFSub ? contract(reader, row.opcode == spv::OpFSub)
                   : row.opcode == spv::OpFDiv                            ? multiplyByReciprocal(reader, left, right)
                                                                          : nullptr;
  return relaxed ? relaxed : withWrapFlags(reader, operate(reader.builder, row.operation, left, right));
}

/// The remainder with the sign of the divisor.
Value* integerModulo(Reader& reader) {
  Builder& builder = reader.builder;
  llvm::Type* type = reader.resultType(kIntegers);
  Value* divisor = reader.value(1, type);
  Value* remainder = operate(builder, BinaryOperator::SRem, reader.value(0, type), divisor);
  Value* hasOtherSign = builder.CreateIsNeg(builder.CreateXor(remainder, divisor));
  Value* isOff = builder.CreateAnd(hasOtherSign, builder.CreateIsNotNull(remainder));
  return builder.CreateSelect(isOff, builder.CreateAdd(remainder, divisor), remainder);
}

Value* floatRemainder(Reader& reader) {
  llvm::Type* type = reader.resultType(kFloats);
  Value* dividend = reader.value(0, type);
  Value* divisor = reader.value(1, type);
  return reader.isInFunction ? callBuiltin(reader, "fmod", type, {dividend, divisor})
                             : reader.builder.CreateFRem(dividend, divisor);
}

Value* floatModulo(Reader& reader) {
  Builder& builder = reader.builder;
  Value* remainder = floatRemainder(reader);
  Value* divisor = reader.object(1).value;
  Value* zero = llvm::ConstantFP::getZero(divisor->getType());
  Value* hasOtherSign = builder.CreateXor(builder.CreateFCmpOLT(remainder, zero), builder.CreateFCmpOLT(divisor, zero));
  Value* isOff = builder.CreateAnd(hasOtherSign, builder.CreateFCmpONE(remainder, zero));
  return builder.CreateSelect(isOff, builder.CreateFAdd(remainder, divisor), remainder);
}

Value* floatDot(Reader& reader, Value* left, Value* right) {
  Builder& builder = reader.builder;
  const unsigned width = widthOf(left->getType());
  if (width <= 4) {
    return callBuiltin(reader, "dot", left->getType()->getScalarType(), {left, right});
  }
  const auto dotOfHalf = [&](unsigned first) {
    const auto mask = llvm::to_vector(llvm::seq<int>(int(first), int(first + width / 2)));
    Value* leftHalf = builder.CreateShuffleVector(left, mask);
    return floatDot(reader, leftHalf, builder.CreateShuffleVector(right, mask));
  };
  Value* low = dotOfHalf(0);
  return builder.CreateFAdd(low, dotOfHalf(width / 2));
}

Value* integerDot(Reader& reader, const DotProduct& row) {
  Builder& builder = reader.builder;
  llvm::Type* type = reader.resultType(kIntegers);
  llvm::Type* given = reader.value(0, kIntegers)->getType();
  reader.require(!type->isVectorTy() && (given->isVectorTy() || given->isIntegerTy(32)),
                 "this takes vectors, or four bytes in an integer, and gives a scalar");
  llvm::Type* vector = given->isVectorTy() ? given : withWidth(builder.getInt8Ty(), 4);
  Value* left = builder.CreateBitCast(reader.value(0, given), vector);
  Value* right = builder.CreateBitCast(reader.value(1, given), vector);
  Value* sum = llvm::ConstantInt::get(type, 0);
  for (unsigned index = 0; index < widthOf(vector); ++index) {
    Value* first = builder.CreateIntCast(builder.CreateExtractElement(left, index), type, row.isFirstSigned);
    Value* second = builder.CreateIntCast(builder.CreateExtractElement(right, index), type, row.isSecondSigned);
    sum = builder.CreateAdd(sum, builder.CreateMul(first, second));
  }
  const bool isUnsigned = !row.isFirstSigned;
  return row.accumulates
             ? callBuiltin(reader, "add_sat", type, {{sum, isUnsigned}, {reader.value(2, type), isUnsigned}})
             : sum;
}

/// The instructions whose result is a structure of a low part and a high part.
Value* extended(Reader& reader) {
  Builder& builder = reader.builder;
  const spv::Op opcode = reader.instruction().opcode;
  Value* left = reader.value(0, kIntegers);
  llvm::Type* type = left->getType();
  Value* right = reader.value(1, type);
  const Type& pair = reader.resultType();
  reader.require(pair.is(spv::OpTypeStruct) && pair.parts.size() == 2 && pair.part(0).value == type &&
                     isOf(pair.part(1).value, kBits) && widthOf(pair.part(1).value) == widthOf(type),
                 "the result must be a structure of two members like the operands");
  Value* low = nullptr;
  Value* high = nullptr;
  if (opcode == spv::OpIAddCarry) {
    low = builder.CreateAdd(left, right);
    high = builder.CreateICmpULT(low, left);
  } else if (opcode == spv::OpISubBorrow) {
    low = builder.CreateSub(left, right);
    high = builder.CreateICmpULT(left, right);
  } else {
    const bool isUnsigned = opcode == spv::OpUMulExtended;
    low = builder.CreateMul(left, right);
    high = callBuiltin(reader, "mul_hi", type, {{left, isUnsigned}, {right, isUnsigned}});
  }
  Value* result = reader.temporary(pair);
  reader.store({&pair.part(0), low}, result);
  reader.store({&pair.part(1), builder.CreateZExtOrTrunc(high, pair.part(1).value)},
               builder.CreateStructGEP(pair.stored, result, 1));
  return result;
}

/// `sources` operands like the result, and then an offset and a count.
Value* bitField(Reader& reader, const char* builtin, size_t sources) {
  llvm::Type* type = reader.resultType(kIntegers);
  SmallVector<Actual> arguments;
  for (size_t index = 0; index < sources + 2; ++index) {
    arguments.push_back(asUnsigned(index < sources ? reader.value(index, type) : reader.integer(index, 32)));
  }
  return callBuiltin(reader, builtin, type, arguments);
}

Value* translate(Reader& reader) {
  Builder& builder = reader.builder;
  const spv::Op opcode = reader.instruction().opcode;
  if (const Operation* row = findRow(kOperations, opcode)) {
    return binary(reader, *row);
  }
  if (const DotProduct* row = findRow(kDotProducts, opcode)) {
    return integerDot(reader, *row);
  }
  const auto likeResult = [&](unsigned scalars) { return reader.value(0, reader.resultType(scalars)); };
  if (opcode == kOpArithmeticFence) {
    return fenceArithmetic(builder, likeResult(kFloats));
  }
  switch (opcode) {
    case spv::OpSNegate:
      return withWrapFlags(reader, builder.CreateNeg(likeResult(kIntegers)));
    case spv::OpFNegate:
      return builder.CreateFNeg(likeResult(kFloats));
    case spv::OpNot:
    case spv::OpLogicalNot:
      return builder.CreateNot(likeResult(kBits));
    case spv::OpSMod:
      return integerModulo(reader);
    case spv::OpFRem:
      return floatRemainder(reader);
    case spv::OpFMod:
      return floatModulo(reader);
    case spv::OpVectorTimesScalar: {
      Value* vector = likeResult(kFloats);
      Value* scalar = reader.value(1, vector->getType()->getScalarType());
      reader.require(vector->getType()->isVectorTy(), "the result must be a vector");
      return builder.CreateFMul(vector, builder.CreateVectorSplat(widthOf(vector->getType()), scalar));
    }
    case spv::OpDot: {
      Value* left = reader.value(0, kFloats);
      return floatDot(reader, left, reader.value(1, left->getType()));
    }
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended:
      return extended(reader);
    case spv::OpBitFieldInsert:
      return bitField(reader, "bitfield_insert", 2);
    case spv::OpBitFieldSExtract:
      return bitField(reader, "bitfield_extract_signed", 1);
    case spv::OpBitFieldUExtract:
      return bitField(reader, "bitfield_extract_unsigned", 1);
    case spv::OpBitReverse:
      return builder.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, likeResult(kIntegers));
    case spv::OpBitCount: {
      Value* count = builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, reader.value(0, kIntegers));
      return builder.CreateZExtOrTrunc(count,
                                       count->getType()->getWithNewType(reader.resultType(kIntegers)->getScalarType()));
    }
    default:
      return nullptr;
  }
}

}  // namespace

bool readArithmetic(Reader& reader) { return reader.defineIfAny(translate(reader)); }

}  // namespace weft::compiler::spirv
