#include "compiler/abi.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/limits.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Constant;

/// The literal, unless this is a specialization constant that the application has set.
uint64_t bitsOf(const Reader& reader, uint64_t literal) {
  const Specializations& given = reader.settings.specializations;
  const std::optional<uint64_t> id = reader.annotations.number(reader.instruction().result, spv::DecorationSpecId);
  const bool isSpecializable = llvm::is_contained(
      {spv::OpSpecConstant, spv::OpSpecConstantTrue, spv::OpSpecConstantFalse}, reader.instruction().opcode);
  const auto found = id && isSpecializable ? given.find(*id) : given.end();
  return found != given.end() ? found->second : literal;
}

Value* number(Reader& reader) {
  llvm::Type* type = reader.resultType(kNumbers);
  reader.require(!type->isVectorTy(), "the result must be a scalar");
  const llvm::APInt bits(64, bitsOf(reader, reader.instruction()[0]));
  return reader.builder.CreateBitCast(reader.builder.getInt(bits.trunc(type->getScalarSizeInBits())), type);
}

Value* composite(Reader& reader) {
  const Type& type = reader.resultType();
  reader.require(type.is(spv::OpTypeStruct) || type.is(spv::OpTypeArray) || type.is(spv::OpTypeVector),
                 "the result must be a structure, array or vector");
  reader.require(type.partCount() == reader.instruction().size(), "there must be one operand for each part");
  SmallVector<Constant*> parts;
  for (size_t index = 0; index < type.partCount(); ++index) {
    const Object part = reader.object(index, type.part(index));
    parts.push_back(llvm::cast<Constant>(type.isAggregate() ? reader.toStored(part) : part.value));
  }
  if (type.is(spv::OpTypeStruct)) {
    return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type.value), parts);
  }
  return type.isAggregate() ? llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type.value), parts)
                            : llvm::ConstantVector::get(parts);
}

Value* sampler(Reader& reader) {
  static constexpr SamplerBits kAddressing[] = {kAddressNone, kAddressClampToEdge, kAddressClamp, kAddressRepeat,
                                                kAddressMirroredRepeat};
  const Instruction& instruction = reader.instruction();
  const uint64_t bits = kAddressing[instruction[0]] | (instruction[1] != 0 ? uint64_t{kNormalizedCoordinates} : 0) |
                        (instruction[2] == spv::SamplerFilterModeLinear ? kFilterLinear : kFilterNearest);
  return reader.builder.CreateIntToPtr(reader.builder.getInt64(bits), reader.builder.getPtrTy(kConstant));
}

/// Counts an operation once for each way to it, as LLVM does when it walks an expression.
bool isWithinBudget(const Value* constant, unsigned& budget) {
  if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantVector>(constant)) {
    return true;
  }
  if (budget == 0) {
    return false;
  }
  --budget;
  return llvm::all_of(llvm::cast<Constant>(constant)->operand_values(),
                      [&](const Value* operand) { return isWithinBudget(operand, budget); });
}

/// Reads the instruction that is wrapped, whose operands are all constants.
void readWrapped(Reader& reader) {
  const Instruction& outer = reader.instruction();
  Instruction wrapped = outer;
  wrapped.opcode = spv::Op(outer[0]);
  wrapped.operands = outer.operands.drop_front();
  reader.moveTo(wrapped);
  const bool isKnown = readArithmetic(reader) || readComparison(reader) || readConversion(reader) ||
                       readComposite(reader) || readAddress(reader);
  reader.moveTo(outer);
  const Object result = isKnown ? reader.objectNamed(outer.result) : Object{};
  reader.require(isKnown && llvm::isa<Constant>(result.value) && result.value->getType() == result.type->value,
                 "this operation cannot be done before the program runs");
  unsigned budget = kMaxConstantOperations;
  reader.require(isWithinBudget(result.value, budget),
                 "this constant takes more than " + llvm::Twine(kMaxConstantOperations) + " operations on addresses");
}

}  // namespace

bool readConstant(Reader& reader) {
  switch (reader.instruction().opcode) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue:
      reader.define(reader.builder.getInt1(bitsOf(reader, 1) != 0));
      return true;
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse:
      reader.define(reader.builder.getInt1(bitsOf(reader, 0) != 0));
      return true;
    case spv::OpConstant:
    case spv::OpSpecConstant:
      reader.define(number(reader));
      return true;
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
      reader.define(composite(reader));
      return true;
    case spv::OpConstantSampler:
      reader.define(sampler(reader));
      return true;
    case spv::OpConstantNull:
      reader.define(Constant::getNullValue(reader.sized(reader.resultType()).value));
      return true;
    case spv::OpUndef:
      reader.define(llvm::UndefValue::get(reader.sized(reader.resultType()).value));
      return true;
    case spv::OpSpecConstantOp:
      readWrapped(reader);
      return true;
    default:
      return false;
  }
}

}  // namespace weft::compiler::spirv
