// The instructions that give Booleans, and `OpSelect`.

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

using llvm::CmpInst;

struct Comparison {
  spv::Op opcode;
  CmpInst::Predicate predicate;
};

constexpr Comparison kComparisons[] = {
    {spv::OpIEqual, CmpInst::ICMP_EQ},
    {spv::OpINotEqual, CmpInst::ICMP_NE},
    {spv::OpLogicalEqual, CmpInst::ICMP_EQ},
    {spv::OpLogicalNotEqual, CmpInst::ICMP_NE},
    {spv::OpPtrEqual, CmpInst::ICMP_EQ},
    {spv::OpPtrNotEqual, CmpInst::ICMP_NE},
    {spv::OpUGreaterThan, CmpInst::ICMP_UGT},
    {spv::OpUGreaterThanEqual, CmpInst::ICMP_UGE},
    {spv::OpULessThan, CmpInst::ICMP_ULT},
    {spv::OpULessThanEqual, CmpInst::ICMP_ULE},
    {spv::OpSGreaterThan, CmpInst::ICMP_SGT},
    {spv::OpSGreaterThanEqual, CmpInst::ICMP_SGE},
    {spv::OpSLessThan, CmpInst::ICMP_SLT},
    {spv::OpSLessThanEqual, CmpInst::ICMP_SLE},
    {spv::OpFOrdEqual, CmpInst::FCMP_OEQ},
    {spv::OpFOrdNotEqual, CmpInst::FCMP_ONE},
    {spv::OpFOrdGreaterThan, CmpInst::FCMP_OGT},
    {spv::OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
    {spv::OpFOrdLessThan, CmpInst::FCMP_OLT},
    {spv::OpFOrdLessThanEqual, CmpInst::FCMP_OLE},
    {spv::OpFUnordEqual, CmpInst::FCMP_UEQ},
    {spv::OpFUnordNotEqual, CmpInst::FCMP_UNE},
    {spv::OpFUnordGreaterThan, CmpInst::FCMP_UGT},
    {spv::OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE},
    {spv::OpFUnordLessThan, CmpInst::FCMP_ULT},
    {spv::OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
    {spv::OpLessOrGreater, CmpInst::FCMP_ONE},
    {spv::OpOrdered, CmpInst::FCMP_ORD},
    {spv::OpUnordered, CmpInst::FCMP_UNO},
};

struct Classification {
  spv::Op opcode;
  const char* builtin;
};

constexpr Classification kClassifications[] = {
    {spv::OpIsNan, "isnan"},       {spv::OpIsInf, "isinf"},        {spv::OpIsFinite, "isfinite"},
    {spv::OpIsNormal, "isnormal"}, {spv::OpSignBitSet, "signbit"},
};

Value* compare(Reader& reader, CmpInst::Predicate predicate) {
  const bool isOnFloats = CmpInst::isFPPredicate(predicate);
  const bool isOnPointers = !isOnFloats && reader.object(0).type->is(spv::OpTypePointer);
  Value* left = isOnPointers ? reader.object(0).value : reader.value(0, isOnFloats ? kFloats : kIntegers | kBools);
  return reader.builder.CreateCmp(predicate, left, reader.value(1, left->getType()));
}

/// Clang passes on the integers that `any` and `all` were given, of which the sign counts.
Value* combine(Reader& reader, llvm::Instruction::BinaryOps operation) {
  Builder& builder = reader.builder;
  Value* operand = reader.value(0, kBools | kIntegers);
  Value* truths = isOf(operand->getType(), kBools) ? operand : builder.CreateIsNeg(operand);
  if (!truths->getType()->isVectorTy()) {
    return truths;
  }
  Value* combined = builder.CreateExtractElement(truths, uint64_t{0});
  for (unsigned index = 1; index < widthOf(truths->getType()); ++index) {
    combined = builder.CreateBinOp(operation, combined, builder.CreateExtractElement(truths, index));
  }
  return combined;
}

Value* select(Reader& reader) {
  const Type& type = reader.resultType();
  Value* condition = reader.value(0, kBools);
  const Object ifTrue = reader.object(1, type);
  const Object ifFalse = reader.object(2, type);
  reader.require(!condition->getType()->isVectorTy() || widthOf(condition->getType()) == widthOf(type.value),
                 "there must be one condition, or one for each component");
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    return (known->isOne() ? ifTrue : ifFalse).value;
  }
  if (!type.isAggregate()) {
    return reader.builder.CreateSelect(condition, ifTrue.value, ifFalse.value);
  }
  Value* result = reader.temporary(type);
  emitIf(reader.builder, condition, [&] { reader.store(ifTrue, result); }, [&] { reader.store(ifFalse, result); });
  return result;
}

Value* translate(Reader& reader) {
  const spv::Op opcode = reader.instruction().opcode;
  if (const Comparison* row = findRow(kComparisons, opcode)) {
    return compare(reader, row->predicate);
  }
  if (const Classification* row = findRow(kClassifications, opcode)) {
    Value* operand = reader.value(0, kFloats);
    return callTest(reader, row->builtin, widthOf(operand->getType()), Actual(operand));
  }
  switch (opcode) {
    case spv::OpAny:
      return combine(reader, llvm::Instruction::Or);
    case spv::OpAll:
      return combine(reader, llvm::Instruction::And);
    case spv::OpSelect:
      return select(reader);
    default:
      return nullptr;
  }
}

}  // namespace

bool readComparison(Reader& reader) { return reader.defineIfAny(translate(reader)); }

}  // namespace weft::compiler::spirv
