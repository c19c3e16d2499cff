#include "compiler/spirv/families.h"
#include "compiler/spirv/limits.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Twine;

Type plain(llvm::Type* type) { return {.value = type, .stored = type}; }

/// Images, samplers and their like are what `lowerOpaqueTypes` makes of Clang's.
Type handle(Reader& reader) { return plain(reader.builder.getPtrTy(kConstant)); }

Type pointer(Reader& reader, uint64_t storageClass) {
  switch (storageClass) {
    case spv::StorageClassFunction:
    case spv::StorageClassInput:
    case spv::StorageClassCodeSectionINTEL:
      return plain(reader.builder.getPtrTy(kPrivate));
    case spv::StorageClassCrossWorkgroup:
      return plain(reader.builder.getPtrTy(kGlobal));
    case spv::StorageClassUniformConstant:
      return plain(reader.builder.getPtrTy(kConstant));
    case spv::StorageClassWorkgroup:
      return plain(reader.builder.getPtrTy(kLocal));
    case spv::StorageClassGeneric:
      return plain(reader.builder.getPtrTy(kGeneric));
    default:
      reader.lack("this storage class is not supported");
  }
}

Type floating(Reader& reader, uint64_t bits) {
  reader.require(llvm::is_contained({16U, 32U, 64U}, bits), "a floating-point type must have 16, 32 or 64 bits");
  Builder& builder = reader.builder;
  return plain(bits == 16 ? builder.getHalfTy() : bits == 32 ? builder.getFloatTy() : builder.getDoubleTy());
}

Type vector(Reader& reader, const Type& component, uint64_t width) {
  reader.require(isOf(component.value, kNumbers | kBools) && !component.value->isVectorTy(),
                 "a vector's components must be numbers or Booleans");
  if (!llvm::is_contained({2U, 3U, 4U, 8U, 16U}, width)) {
    reader.lack("a vector must have 2, 3, 4, 8 or 16 components");
  }
  return {.value = llvm::FixedVectorType::get(component.value, width),
          .stored = llvm::FixedVectorType::get(component.stored, width),
          .parts = {&component},
          .scalars = width};
}

Type array(Reader& reader, const Type& element, uint64_t length) {
  Type type = plain(llvm::ArrayType::get(reader.sized(element).stored, length));
  type.parts = {&element};
  type.scalars = llvm::SaturatingMultiply(element.scalars, std::max<uint64_t>(length, 1));
  type.depth = element.depth + 1;
  return type;
}

Type structure(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  Type type{.scalars = instruction.size() == 0 ? 1U : 0U};
  SmallVector<llvm::Type*> members;
  for (size_t index = 0; index < instruction.size(); ++index) {
    const Type& member = reader.sized(reader.type(instruction[index]));
    members.push_back(member.stored);
    type.parts.push_back(&member);
    type.scalars += member.scalars;
    type.depth = std::max(type.depth, member.depth + 1);
  }
  type.value = type.stored =
      llvm::StructType::create(reader.module.getContext(), members, "struct." + std::to_string(instruction.result),
                               reader.annotations.has(instruction.result, spv::DecorationCPacked));
  return type;
}

Type image(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  const uint64_t shape = instruction[1];
  const bool isDepth = instruction[2] == 1;
  const bool isArray = instruction[3] != 0;
  const bool isMultisampled = instruction[4] != 0;
  const bool exists = shape == spv::Dim2D || (shape == spv::Dim1D && !isDepth) ||
                      ((shape == spv::Dim3D || shape == spv::DimBuffer) && !isDepth && !isArray);
  if (!exists || isMultisampled) {
    reader.lack("this kind of image is not supported");
  }
  return handle(reader);
}

Type sampledImage(Reader& reader, const Type& image) {
  reader.require(image.is(spv::OpTypeImage), "only an image can be sampled");
  Type type = plain(llvm::ArrayType::get(image.stored, 2));
  type.parts = {&image};
  return type;
}

Type function(Reader& reader) {
  Type type;
  for (size_t index = 0; index < reader.instruction().size(); ++index) {
    const Type& part = reader.type(reader.instruction()[index]);
    type.parts.push_back(index == 0 && part.is(spv::OpTypeVoid) ? &part : &reader.sized(part));
  }
  return type;
}

std::optional<Type> makeType(Reader& reader) {
  const Instruction& instruction = reader.instruction();
  switch (instruction.opcode) {
    case spv::OpTypeVoid:
      return Type{.value = reader.builder.getVoidTy()};
    case spv::OpTypeBool:
      return Type{.value = reader.builder.getInt1Ty(), .stored = reader.builder.getInt8Ty()};
    case spv::OpTypeInt:
      if (!llvm::is_contained({8U, 16U, 32U, 64U}, instruction[0])) {
        reader.lack("an integer must have 8, 16, 32 or 64 bits");
      }
      return plain(reader.builder.getIntNTy(instruction[0]));
    case spv::OpTypeFloat:
      return floating(reader, instruction[0]);
    case spv::OpTypeVector:
      return vector(reader, reader.type(instruction[0]), instruction[1]);
    case spv::OpTypeArray:
      return array(reader, reader.type(instruction[0]), reader.constant(1));
    case spv::OpTypeStruct:
      return structure(reader);
    case spv::OpTypeOpaque:
      return Type{};
    case spv::OpTypePointer: {
      Type type = pointer(reader, instruction[0]);
      type.parts = {&reader.type(instruction[1])};
      return type;
    }
    case spv::OpTypeForwardPointer:
      return pointer(reader, instruction[1]);
    case spv::OpTypeFunction:
      return function(reader);
    case spv::OpTypeImage:
      return image(reader);
    case spv::OpTypeSampledImage:
      return sampledImage(reader, reader.type(instruction[0]));
    case spv::OpTypeSampler:
    case spv::OpTypeEvent:
    case spv::OpTypePipe:
    case spv::OpTypeReserveId:
    case spv::OpTypeQueue:
    case spv::OpTypeDeviceEvent:
      return handle(reader);
    default:
      return std::nullopt;
  }
}

}  // namespace

bool readType(Reader& reader) {
  std::optional<Type> type = makeType(reader);
  if (!type) {
    return false;
  }
  reader.require(type->depth <= kMaxTypeDepth, "types are nested more than " + Twine(kMaxTypeDepth) + " deep");
  reader.require(type->scalars <= kMaxTypeScalars, "this type has more than " + Twine(kMaxTypeScalars) + " scalars");
  const Instruction& instruction = reader.instruction();
  type->declaration = &instruction;
  const bool isForward = instruction.opcode == spv::OpTypeForwardPointer;
  const auto [place, isNew] = reader.types.try_emplace(isForward ? instruction[0] : instruction.result, *type);
  if (!isNew) {
    // The declaration that was promised, or a promise that comes late.
    reader.require(place->second.value == type->value && (isForward || type->is(spv::OpTypePointer)),
                   "this type differs from its forward declaration");
    place->second = isForward ? place->second : *type;
  }
  return true;
}

}  // namespace weft::compiler::spirv
