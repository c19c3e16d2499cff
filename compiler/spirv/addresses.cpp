// Arithmetic on pointers.

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"
#include "compiler/spirv/tables.h"

namespace weft::compiler::spirv {
namespace {

struct Chain {
  spv::Op opcode;
  bool hasElement;  ///< The first index steps over whole pointees.
  bool isInBounds;
};

constexpr Chain kChains[] = {
    {spv::OpAccessChain, false, false},
    {spv::OpInBoundsAccessChain, false, true},
    {spv::OpPtrAccessChain, true, false},
    {spv::OpInBoundsPtrAccessChain, true, true},
};

/// OpenCL C's fence flags are these bits of the memory semantics.
constexpr unsigned kFenceShift = spv::MemorySemanticsWorkgroupMemoryShift;

bool isBytes(const Type& type) { return type.value && type.value->isIntegerTy(8); }

/// For an address within a variable, both Clang and Khronos' translator give the offset in bytes as the last index of a
/// constant chain, and leave the variable's type as it is. That shows in a result of bytes which the types do not bear
/// out, or in an index of 64 bits, which LLVM never has for a member.
bool isByteOffsetInDisguise(const Reader& reader, const Chain& chain) {
  const Instruction& instruction = reader.instruction();
  const size_t indices = instruction.size() - 1;
  if (reader.isInFunction || !chain.hasElement || indices > 2 || !isBytes(reader.pointee(reader.resultType()))) {
    return false;
  }
  const Type& whole = reader.pointee(*reader.pointer(0).type);
  if (indices == 1) {
    return true;
  }
  const uint64_t last = reader.constant(2);
  const bool isWide = reader.binary.comesFromLlvm() && reader.scalarInteger(2)->getType()->isIntegerTy(64);
  return reader.constant(1) == 0 && (isWide || last >= whole.partCount() || !isBytes(whole.part(last)));
}

void readChain(Reader& reader, const Chain& chain) {
  Builder& builder = reader.builder;
  const Instruction& instruction = reader.instruction();
  Object pointer = reader.pointer(0);
  const auto indexAt = [&](size_t operand) {
    return builder.CreateSExt(reader.scalarInteger(operand), builder.getInt64Ty());
  };
  const auto step = [&](llvm::Type* type, ArrayRef<Value*> indices) {
    pointer.value =
        builder.CreateGEP(type, pointer.value, indices, "",
                          chain.isInBounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none());
  };
  if (isByteOffsetInDisguise(reader, chain)) {
    step(builder.getInt8Ty(), indexAt(instruction.size() - 1));
  } else {
    const Type& whole = reader.sized(reader.pointee(*pointer.type));
    const Type* reached = &whole;
    SmallVector<Value*> indices = {chain.hasElement ? indexAt(1) : builder.getInt64(0)};
    for (size_t operand = chain.hasElement ? 2 : 1; operand < instruction.size(); ++operand) {
      const bool isMember = reached->is(spv::OpTypeStruct);
      const uint64_t member = isMember ? reader.constant(operand) : 0;
      reader.require(
          isMember ? member < reached->partCount() : reached->is(spv::OpTypeArray) || reached->is(spv::OpTypeVector),
          "the type %" + llvm::Twine(reached->declaration->result) + " has no such part");
      indices.push_back(isMember ? builder.getInt32(member) : indexAt(operand));
      pointer.isPacked |= isMember && llvm::cast<llvm::StructType>(reached->stored)->isPacked();
      reached = &reached->part(member);
    }
    step(whole.stored, indices);
  }
  pointer.type = &reader.resultType();
  reader.pointee(*pointer.type);
  reader.define(pointer);
}

Value* difference(Reader& reader) {
  const Object left = reader.pointer(0);
  const Type& element = reader.pointee(*left.type);
  reader.require(reader.sizeOf(element) > 0, "the pointers' elements are empty");
  Value* count = reader.builder.CreatePtrDiff(element.stored, left.value, reader.object(1, *left.type).value);
  return reader.builder.CreateSExtOrTrunc(count, reader.resultType(kIntegers)->getScalarType());
}

Value* translate(Reader& reader) {
  Builder& builder = reader.builder;
  switch (reader.instruction().opcode) {
    case spv::OpPtrDiff:
      return difference(reader);
    case spv::OpSizeOf:
      return builder.getInt32(uint32_t(reader.sizeOf(reader.pointee(*reader.pointer(0).type))));
    case spv::OpGenericPtrMemSemantics: {
      const Actual pointer = Actual::pointer(reader.value(0, builder.getPtrTy(kGeneric)), builder.getVoidTy());
      return builder.CreateShl(callBuiltin(reader, "get_fence", builder.getInt32Ty(), pointer), kFenceShift);
    }
    default:
      return nullptr;
  }
}

}  // namespace

bool readAddress(Reader& reader) {
  if (const Chain* chain = findRow(kChains, reader.instruction().opcode)) {
    readChain(reader, *chain);
    return true;
  }
  return reader.defineIfAny(translate(reader));
}

}  // namespace weft::compiler::spirv
