// Making vectors, structures and arrays, and taking them apart.

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/spirv/families.h"
#include "compiler/spirv/limits.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Twine;

constexpr uint32_t kUndefinedComponent = 0xffffffff;

Value* vectorOperand(const Reader& reader, size_t index) {
  const Object operand = reader.object(index);
  reader.require(operand.type->is(spv::OpTypeVector), "%" + Twine(reader.instruction()[index]) + " must be a vector");
  return operand.value;
}

Value* addressOfPart(Reader& reader, const Type& aggregate, Value* address, uint64_t index) {
  return aggregate.is(spv::OpTypeStruct)
             ? reader.builder.CreateStructGEP(aggregate.stored, address, index)
             : reader.builder.CreateConstInBoundsGEP2_64(aggregate.stored, address, 0, index);
}

void requirePart(const Reader& reader, const Type& composite, uint64_t index) {
  reader.require(index < composite.partCount() && llvm::isUInt<32>(index),
                 "the type %" + Twine(composite.declaration->result) + " has no part " + Twine(index));
}

Object partOf(Reader& reader, const Object& composite, uint64_t index) {
  requirePart(reader, *composite.type, index);
  const Type& type = composite.type->part(index);
  if (!composite.type->isAggregate()) {
    Value* inserted = llvm::findScalarElement(composite.value, index);
    return {&type, inserted ? inserted : reader.builder.CreateExtractElement(composite.value, index)};
  }
  if (composite.value->getType()->isAggregateType()) {
    return {&type, reader.fromStored(type, llvm::cast<llvm::Constant>(composite.value)->getAggregateElement(index))};
  }
  return {&type, reader.load(type, addressOfPart(reader, *composite.type, composite.value, index))};
}

void requireSmall(const Reader& reader, const Type& type) {
  reader.require(type.scalars <= kMaxRebuiltScalars,
                 "this cannot be done to a value of more than " + Twine(kMaxRebuiltScalars) + " scalars");
}

/// A copy of `composite` with the first operand at the place that the operands from `next` on lead to.
Value* insert(Reader& reader, const Object& composite, size_t next) {
  const Type& type = *composite.type;
  if (next == reader.instruction().size()) {
    return reader.object(0, type).value;
  }
  const uint64_t index = reader.instruction()[next];
  requirePart(reader, type, index);
  const bool isLast = next + 1 == reader.instruction().size();
  const Object part{&type.part(index), isLast ? reader.object(0, type.part(index)).value
                                              : insert(reader, partOf(reader, composite, index), next + 1)};
  if (!type.isAggregate()) {
    return reader.builder.CreateInsertElement(composite.value, part.value, index);
  }
  if (!reader.isInFunction) {
    requireSmall(reader, type);
    return reader.builder.CreateInsertValue(composite.value, reader.toStored(part), index);
  }
  Value* result = reader.temporary(type);
  reader.store(composite, result);
  reader.store(part, addressOfPart(reader, type, result, index));
  return result;
}

Value* extract(Reader& reader) {
  Object part = reader.object(0);
  for (size_t next = 1; next < reader.instruction().size(); ++next) {
    part = partOf(reader, part, reader.instruction()[next]);
  }
  reader.require(part.type->value == reader.resultType().value, "the result must have the type of the part");
  return part.value;
}

/// The operands are scalars, or vectors that are laid end to end.
Value* constructVector(Reader& reader, const Type& type) {
  Value* vector = llvm::PoisonValue::get(type.value);
  uint64_t filled = 0;
  for (size_t index = 0; index < reader.instruction().size(); ++index) {
    const Object operand = reader.object(index);
    const unsigned width = widthOf(operand.type->value);
    reader.require(operand.type->value->getScalarType() == type.part(0).value && filled + width <= type.partCount(),
                   "the operands must be the vector's components");
    for (unsigned component = 0; component < width; ++component) {
      Value* scalar = width == 1 ? operand.value : partOf(reader, operand, component).value;
      vector = reader.builder.CreateInsertElement(vector, scalar, filled++);
    }
  }
  reader.require(filled == type.partCount(), "the operands must be the vector's components");
  return vector;
}

Value* construct(Reader& reader) {
  const Type& type = reader.resultType();
  if (type.is(spv::OpTypeVector)) {
    return constructVector(reader, type);
  }
  reader.require(type.isAggregate() && type.partCount() == reader.instruction().size(),
                 "there must be one operand for each part of the result");
  Value* result = reader.temporary(type);
  for (size_t index = 0; index < type.partCount(); ++index) {
    reader.store(reader.object(index, type.part(index)), addressOfPart(reader, type, result, index));
  }
  return result;
}

Value* shuffle(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  Value* first = vectorOperand(reader, 0);
  Value* second = vectorOperand(reader, 1);
  const unsigned firstWidth = widthOf(first->getType());
  const unsigned secondWidth = widthOf(second->getType());
  reader.require(first->getType()->getScalarType() == second->getType()->getScalarType() &&
                     reader.resultType().is(spv::OpTypeVector) &&
                     reader.resultType().partCount() + 2 == instruction.size(),
                 "the vectors must have components of one type, and there must be an index for each of the result's");
  // LLVM shuffles only vectors of one width.
  const unsigned width = std::max(firstWidth, secondWidth);
  const auto widened = [&](Value* vector, unsigned given) {
    return given == width
               ? vector
               : reader.builder.CreateShuffleVector(vector, llvm::createSequentialMask(0, given, width - given));
  };
  SmallVector<int> mask;
  for (size_t index = 2; index < instruction.size(); ++index) {
    const uint64_t place = instruction[index];
    reader.require(place < firstWidth + secondWidth || place == kUndefinedComponent,
                   "the vectors have no component " + Twine(place));
    mask.push_back(place == kUndefinedComponent ? llvm::PoisonMaskElem
                                                : int(place < firstWidth ? place : place - firstWidth + width));
  }
  Value* left = widened(first, firstWidth);
  Value* result = reader.builder.CreateShuffleVector(left, widened(second, secondWidth), mask);
  // Clang counts on zero for an undefined component, in the result of `get_image_dim`.
  for (const auto [index, place] : llvm::enumerate(mask)) {
    if (place == llvm::PoisonMaskElem) {
      result = reader.builder.CreateInsertElement(
          result, llvm::Constant::getNullValue(result->getType()->getScalarType()), index);
    }
  }
  return result;
}

/// Between types that have the same parts, but may lay them out differently.
Value* copyLogically(Reader& reader, const Object& from, const Type& type) {
  if (from.type->value == type.value) {
    return from.value;
  }
  reader.require(
      type.isAggregate() && type.is(from.type->declaration->opcode) && type.partCount() == from.type->partCount(),
      "the operand and the result must have the same parts");
  requireSmall(reader, type);
  Value* result = reader.temporary(type);
  for (uint64_t index = 0; index < type.partCount(); ++index) {
    Value* part = copyLogically(reader, partOf(reader, from, index), type.part(index));
    reader.store({&type.part(index), part}, addressOfPart(reader, type, result, index));
  }
  return result;
}

Value* translate(Reader& reader) {
  switch (reader.instruction().opcode) {
    case spv::OpVectorExtractDynamic:
      return reader.builder.CreateExtractElement(vectorOperand(reader, 0), reader.scalarInteger(1));
    case spv::OpVectorInsertDynamic: {
      Value* vector = vectorOperand(reader, 0);
      return reader.builder.CreateInsertElement(vector, reader.value(1, vector->getType()->getScalarType()),
                                                reader.scalarInteger(2));
    }
    case spv::OpVectorShuffle:
      return shuffle(reader);
    case spv::OpCompositeConstruct:
      return construct(reader);
    case spv::OpCompositeExtract:
      return extract(reader);
    case spv::OpCompositeInsert:
      return insert(reader, reader.object(1, reader.resultType()), 2);
    case spv::OpCopyLogical:
      return copyLogically(reader, reader.object(0), reader.resultType());
    default:
      return nullptr;
  }
}

}  // namespace

bool readComposite(Reader& reader) {
  if (reader.instruction().opcode == spv::OpCopyObject || reader.instruction().opcode == spv::OpExpectKHR) {
    Object copy = reader.object(0, reader.resultType());
    copy.type = &reader.resultType();
    reader.define(copy);
    return true;
  }
  return reader.defineIfAny(translate(reader));
}

}  // namespace weft::compiler::spirv
