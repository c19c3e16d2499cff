// Loads, stores and copies.

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/spirv/families.h"

namespace weft::compiler::spirv {
namespace {

constexpr uint32_t kOptionsWithOperand = uint32_t{spv::MemoryAccessAlignedMask} |
                                         spv::MemoryAccessAliasScopeINTELMaskMask |
                                         spv::MemoryAccessNoAliasINTELMaskMask;

struct Place {
  Value* address;
  llvm::Align alignment;
  bool isVolatile;
};

/// The pointer at `operand`, with the memory operands that start at `options`.
Place placeOf(const Reader& reader, size_t operand, size_t options, llvm::Type* accessed) {
  const Instruction& instruction = reader.instruction();
  const Object pointer = reader.pointer(operand);
  const uint64_t mask = instruction[options];
  const uint64_t given = (mask & spv::MemoryAccessAlignedMask) != 0 ? instruction[options + 1] : 0;
  const llvm::Align natural =
      pointer.isPacked ? llvm::Align(1) : reader.module.getDataLayout().getABITypeAlign(accessed);
  return {pointer.value, given != 0 ? reader.checkedAlignment(given) : natural,
          pointer.isVolatile || (mask & spv::MemoryAccessVolatileMask) != 0};
}

Value* load(Reader& reader) {
  const Type& type = reader.sized(reader.resultType());
  const Id variable = reader.instruction()[0];
  if (reader.builtInVariables.contains(variable)) {
    Value* value = loadBuiltInVariable(reader, variable);
    reader.require(value->getType() == type.value, "the result must have the variable's type");
    return value;
  }
  const Place from = placeOf(reader, 0, 1, type.stored);
  return reader.load(type, from.address, from.alignment, from.isVolatile);
}

/// SPIR-V has no `memset`, so compilers copy from a constant in which every byte is the same. Returns that byte.
Value* fillerAt(const Reader& reader, Value* address) {
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(address);
  if (!variable || !variable->isConstant() || !variable->hasDefinitiveInitializer() ||
      !llvm::isa<llvm::ConstantData>(variable->getInitializer())) {
    return nullptr;
  }
  return llvm::isBytewiseValue(variable->getInitializer(), reader.module.getDataLayout());
}

void copy(Reader& reader, bool isSized) {
  const Instruction& instruction = reader.instruction();
  Builder& builder = reader.builder;
  const Type* type = isSized ? nullptr : &reader.sized(reader.pointee(*reader.pointer(0).type));
  Value* bytes = isSized ? reader.integer(2, 64) : builder.getInt64(reader.sizeOf(*type));
  llvm::Type* accessed = isSized ? builder.getInt8Ty() : type->stored;
  // The source has memory operands of its own, or else shares the target's.
  const size_t options = isSized ? 3 : 2;
  const size_t moreOptions = options + 1 + std::popcount(instruction[options] & kOptionsWithOperand);
  const Place to = placeOf(reader, 0, options, accessed);
  Place from = placeOf(reader, 1, moreOptions < instruction.size() ? moreOptions : options, accessed);
  // Clang gives the target's alignment for both.
  from.alignment = moreOptions < instruction.size() ? from.alignment : llvm::Align(1);
  const bool isVolatile = to.isVolatile || from.isVolatile;
  if (Value* filler = fillerAt(reader, from.address)) {
    builder.CreateMemSet(to.address, filler, bytes, to.alignment, isVolatile);
  } else {
    // Clang makes the same instruction of `memmove`.
    builder.CreateMemMove(to.address, to.alignment, from.address, from.alignment, bytes, isVolatile);
  }
}

}  // namespace

bool readAccess(Reader& reader) {
  switch (reader.instruction().opcode) {
    case spv::OpLoad:
      reader.define(load(reader));
      return true;
    case spv::OpStore: {
      const Object object = reader.object(1);
      const Place to = placeOf(reader, 0, 2, object.type->stored);
      reader.store(object, to.address, to.alignment, to.isVolatile);
      return true;
    }
    case spv::OpCopyMemory:
    case spv::OpCopyMemorySized:
      copy(reader, reader.instruction().opcode == spv::OpCopyMemorySized);
      return true;
    default:
      return false;
  }
}

}  // namespace weft::compiler::spirv
