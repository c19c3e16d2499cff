#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/fold_conversion.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

struct Conversion {
  spv::Op opcode;
  unsigned from;
  bool isFromUnsigned;
  unsigned to;
  bool isToUnsigned;
  bool saturates = false;
};

constexpr Conversion kConversions[] = {
    {spv::OpUConvert, kIntegers, true, kIntegers, true},
    {spv::OpSConvert, kIntegers, false, kIntegers, false},
    {spv::OpFConvert, kFloats, false, kFloats, false},
    {spv::OpConvertFToU, kFloats, false, kIntegers, true},
    {spv::OpConvertFToS, kFloats, false, kIntegers, false},
    {spv::OpConvertUToF, kIntegers, true, kFloats, false},
    {spv::OpConvertSToF, kIntegers, false, kFloats, false},
    {spv::OpSatConvertSToU, kIntegers, false, kIntegers, true, true},
    {spv::OpSatConvertUToS, kIntegers, true, kIntegers, false, true},
};

Value* convert(Reader& reader, const Conversion& row) {
  Builder& builder = reader.builder;
  const Id id = reader.instruction().result;
  llvm::Type* type = reader.resultType(row.to);
  Value* value = reader.value(0, row.from);
  reader.require(widthOf(type) == widthOf(value->getType()), "a conversion must keep the number of components");
  const bool saturates = row.saturates || reader.annotations.has(id, spv::DecorationSaturatedConversion);
  const std::optional<uint64_t> rounding = reader.annotations.number(id, spv::DecorationFPRoundingMode);
  const bool dropsFraction = row.from == kFloats && row.to == kIntegers;
  // LLVM's casts have no modes, and give poison for a number that is out of range.
  if (saturates || rounding || dropsFraction) {
    if (!reader.isInFunction) {
      Value* folded = foldConversion(llvm::cast<llvm::Constant>(value), type,
                                     {row.isFromUnsigned, row.isToUnsigned, saturates, rounding});
      reader.require(folded != nullptr, "an address cannot be converted so before the program runs");
      return folded;
    }
    const char* saturation = saturates && row.to == kIntegers ? "_sat" : "";
    return callBuiltin(
        reader, "convert_" + openClName(type, row.isToUnsigned) + saturation + (rounding ? suffixOf(*rounding) : ""),
        type, Actual(value, row.isFromUnsigned));
  }
  return builder.CreateCast(llvm::CastInst::getCastOpcode(value, !row.isFromUnsigned, type, !row.isToUnsigned), value,
                            type);
}

/// The result is the same place as the first operand, under another type.
void castPointer(Reader& reader) {
  Object pointer = reader.pointer(0);
  pointer.type = &reader.resultType();
  reader.pointee(*pointer.type);
  // LLVM does not know that null is the same in every address space.
  pointer.value = llvm::isa<llvm::ConstantPointerNull>(pointer.value)
                      ? llvm::Constant::getNullValue(pointer.type->value)
                      : reader.builder.CreateAddrSpaceCast(pointer.value, pointer.type->value);
  reader.define(pointer);
}

Value* reinterpret(Reader& reader) {
  Builder& builder = reader.builder;
  const Object operand = reader.object(0);
  const Type& type = reader.resultType();
  if (operand.type->value == type.value) {
    return operand.value;
  }
  Value* bits = operand.type->is(spv::OpTypePointer) ? builder.CreatePtrToInt(operand.value, builder.getInt64Ty())
                                                     : reader.value(0, kNumbers | kBools);
  llvm::Type* bitsType = type.is(spv::OpTypePointer) ? builder.getInt64Ty() : reader.resultType(kNumbers | kBools);
  reader.require(bits->getType()->getPrimitiveSizeInBits() == bitsType->getPrimitiveSizeInBits(),
                 "the operand and the result must have the same size");
  return builder.CreateBitOrPointerCast(builder.CreateBitCast(bits, bitsType), type.value);
}

Value* castIfInSpace(Reader& reader) {
  reader.pointee(reader.resultType());
  llvm::Type* type = reader.resultType().value;
  const unsigned space = type->getPointerAddressSpace();
  reader.require(space != kConstant && space != kGeneric, "the result must point to global, local or private memory");
  Value* generic = reader.value(0, reader.builder.getPtrTy(kGeneric));
  return callBuiltin(reader,
                     space == kGlobal  ? "__to_global"
                     : space == kLocal ? "__to_local"
                                       : "__to_private",
                     type, Actual::pointer(generic, reader.builder.getVoidTy()));
}

Value* translate(Reader& reader) {
  Builder& builder = reader.builder;
  const spv::Op opcode = reader.instruction().opcode;
  if (const Conversion* row = findRow(kConversions, opcode)) {
    return convert(reader, *row);
  }
  switch (opcode) {
    case spv::OpConvertPtrToU:
      return builder.CreatePtrToInt(reader.pointer(0).value, reader.resultType(kIntegers)->getScalarType());
    case spv::OpConvertUToPtr:
      reader.pointee(reader.resultType());
      return builder.CreateIntToPtr(reader.integer(0, 64), reader.resultType().value);
    case spv::OpGenericCastToPtrExplicit:
      return castIfInSpace(reader);
    case spv::OpBitcast:
      return reinterpret(reader);
    default:
      return nullptr;
  }
}

}  // namespace

bool readConversion(Reader& reader) {
  const spv::Op opcode = reader.instruction().opcode;
  if (opcode == spv::OpPtrCastToGeneric || opcode == spv::OpGenericCastToPtr ||
      (opcode == spv::OpBitcast && reader.resultType().is(spv::OpTypePointer) &&
       reader.object(0).type->is(spv::OpTypePointer))) {
    castPointer(reader);
    return true;
  }
  return reader.defineIfAny(translate(reader));
}

}  // namespace weft::compiler::spirv
