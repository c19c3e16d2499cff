#include "compiler/spirv/images.h"

#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/families.h"

namespace weft::compiler::spirv {
namespace {

/// OpenCL numbers its channel orders and types as SPIR-V does, but from these.
constexpr uint32_t kFirstChannelOrder = 0x10B0;
constexpr uint32_t kFirstChannelType = 0x10D0;

struct Image {
  ImageShape shape;
  Actual handle;

  Image(const Type& type, Value* value) : shape(type), handle(Actual::named(value, "ocl_" + shape.name())) {}
};

Image imageAt(const Reader& reader, size_t index) {
  const Object image = reader.object(index);
  reader.require(image.type->is(spv::OpTypeImage),
                 "%" + llvm::Twine(reader.instruction()[index]) + " must be an image");
  return {*image.type, image.value};
}

/// A sampled image is an array of the image and the sampler.
Value* halfOfPair(Reader& reader, unsigned index) {
  const Object pair = reader.object(0);
  reader.require(pair.type->is(spv::OpTypeSampledImage), "the first operand must be a sampled image");
  Value* address = reader.builder.CreateConstInBoundsGEP2_32(pair.type->stored, reader.addressOf(pair), 0, index);
  return reader.builder.CreateLoad(reader.builder.getPtrTy(kConstant), address);
}

Value* makePair(Reader& reader) {
  const Type& type = reader.resultType();
  reader.require(type.is(spv::OpTypeSampledImage) && reader.object(1).type->is(spv::OpTypeSampler),
                 "this takes an image and a sampler, and gives a sampled image");
  Value* pair = reader.temporary(type);
  reader.builder.CreateStore(imageAt(reader, 0).handle.value, pair);
  reader.builder.CreateStore(reader.object(1).value,
                             reader.builder.CreateConstInBoundsGEP2_32(type.stored, pair, 0, 1));
  return pair;
}

/// Cuts a scalar or vector short, or makes it up with zeros.
Value* resize(Builder& builder, Value* value, unsigned width) {
  const unsigned given = widthOf(value->getType());
  if (given == width) {
    return value;
  }
  Value* result = llvm::Constant::getNullValue(withWidth(value->getType()->getScalarType(), width));
  for (unsigned index = 0; index < std::min(given, width); ++index) {
    Value* component = given == 1 ? value : builder.CreateExtractElement(value, index);
    result = width == 1 ? component : builder.CreateInsertElement(result, component, index);
  }
  return result;
}

Value* coordinatesFor(Reader& reader, const Image& image) {
  Value* given = reader.value(1, kNumbers);
  const unsigned axes = image.shape.dimensions + (image.shape.isArray ? 1 : 0);
  reader.require(widthOf(given->getType()) >= axes, "this image needs " + llvm::Twine(axes) + " coordinates");
  return resize(reader.builder, given, axes == 3 ? 4 : axes);
}

Value* query(Reader& reader, const char* builtin, const Image& image, unsigned bits = 32) {
  return callBuiltin(reader, builtin, reader.builder.getIntNTy(bits), image.handle);
}

/// Calls `access` with the suffix of the built-in for texels of this type. Unless the image operands at `options` say
/// whether integers have a sign, the image's format does.
void bySuffix(Reader& reader, const Image& image, llvm::Type* texel, size_t options,
              llvm::function_ref<void(llvm::StringRef)> access) {
  Builder& builder = reader.builder;
  const uint64_t mask = reader.instruction()[options];
  const uint64_t known = spv::ImageOperandsLodMask | spv::ImageOperandsSignExtendMask |
                         spv::ImageOperandsZeroExtendMask | spv::ImageOperandsNontemporalMask;
  reader.require((mask & ~known) == 0, "these image operands are not supported");
  llvm::Type* scalar = texel->getScalarType();
  reader.require(scalar->isFloatTy() || scalar->isHalfTy() || scalar->isIntegerTy(32),
                 "a texel must be made of halves, floats or 32-bit integers");
  if (scalar->isFloatingPointTy()) {
    access(scalar->isHalfTy() ? "h" : "f");
  } else if ((mask & (spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask)) != 0) {
    access((mask & spv::ImageOperandsSignExtendMask) != 0 ? "i" : "ui");
  } else {
    Value* past = builder.CreateSub(query(reader, "get_image_channel_data_type", image),
                                    builder.getInt32(kFirstChannelType + spv::ImageChannelDataTypeSignedInt8));
    Value* isSigned = builder.CreateICmpULE(
        past, builder.getInt32(spv::ImageChannelDataTypeSignedInt32 - spv::ImageChannelDataTypeSignedInt8));
    emitIf(builder, isSigned, [&] { access("i"); }, [&] { access("ui"); });
  }
}

Value* read(Reader& reader, const Image& image, Value* sampler) {
  Builder& builder = reader.builder;
  llvm::Type* type = reader.resultType(kNumbers);
  llvm::Type* colour = withWidth(type->getScalarType(), image.shape.isDepth ? 1 : 4);
  SmallVector<Actual> arguments = {image.handle};
  if (sampler) {
    arguments.push_back(Actual::named(sampler, "ocl_sampler"));
  }
  arguments.push_back(coordinatesFor(reader, image));
  Value* result = newVariable(builder, colour);
  bySuffix(reader, image, type, 2, [&](llvm::StringRef suffix) {
    builder.CreateStore(callBuiltin(reader, "read_image" + suffix, colour, arguments), result);
  });
  return resize(builder, builder.CreateLoad(colour, result), widthOf(type));
}

void write(Reader& reader) {
  const Image image = imageAt(reader, 0);
  Value* coordinates = coordinatesFor(reader, image);
  Value* colour = resize(reader.builder, reader.value(2, kNumbers), image.shape.isDepth ? 1 : 4);
  bySuffix(reader, image, colour->getType(), 3, [&](llvm::StringRef suffix) {
    callBuiltin(reader, "write_image" + suffix, reader.builder.getVoidTy(),
                {image.handle, coordinates, {colour, suffix == "ui"}});
  });
}

/// The size along each axis, and then the number of layers.
Value* measure(Reader& reader) {
  Builder& builder = reader.builder;
  const Image image = imageAt(reader, 0);
  llvm::Type* type = reader.resultType(kIntegers);
  SmallVector<Value*> sizes;
  for (unsigned axis = 0; axis < image.shape.dimensions; ++axis) {
    sizes.push_back(query(reader, std::array{"get_image_width", "get_image_height", "get_image_depth"}[axis], image));
  }
  if (image.shape.isArray) {
    sizes.push_back(query(reader, "get_image_array_size", image, 64));
  }
  Value* result = llvm::Constant::getNullValue(withWidth(type->getScalarType(), 4));
  for (const auto [index, size] : llvm::enumerate(sizes)) {
    result = builder.CreateInsertElement(result, builder.CreateZExtOrTrunc(size, type->getScalarType()), index);
  }
  return resize(builder, result, widthOf(type));
}

Value* translate(Reader& reader) {
  Builder& builder = reader.builder;
  const auto fromZero = [&](const char* builtin, uint32_t first) {
    Value* number = builder.CreateSub(query(reader, builtin, imageAt(reader, 0)), builder.getInt32(first));
    return builder.CreateZExtOrTrunc(number, reader.resultType(kIntegers)->getScalarType());
  };
  switch (reader.instruction().opcode) {
    case spv::OpSampledImage:
      return makePair(reader);
    case spv::OpImage:
      return halfOfPair(reader, 0);
    case spv::OpImageSampleExplicitLod: {
      Value* handle = halfOfPair(reader, 0);
      return read(reader, Image(*reader.object(0).type->parts[0], handle), halfOfPair(reader, 1));
    }
    case spv::OpImageRead:
    case spv::OpImageFetch:
      return read(reader, imageAt(reader, 0), nullptr);
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod:
      return measure(reader);
    case spv::OpImageQueryFormat:
      return fromZero("get_image_channel_data_type", kFirstChannelType);
    case spv::OpImageQueryOrder:
      return fromZero("get_image_channel_order", kFirstChannelOrder);
    case spv::OpImageQueryLevels:
      return llvm::ConstantInt::get(reader.resultType(kIntegers), 1);
    default:
      return nullptr;
  }
}

}  // namespace

ImageShape::ImageShape(const Type& image) {
  const Instruction& declaration = *image.declaration;
  dimensions = declaration[1] == spv::Dim3D ? 3 : declaration[1] == spv::Dim2D ? 2 : 1;
  isBuffer = declaration[1] == spv::DimBuffer;
  isDepth = declaration[2] == 1;
  isArray = declaration[3] != 0;
  access = declaration[7];
}

std::string ImageShape::name() const {
  return "image" + std::to_string(dimensions) + "d" + (isBuffer ? "_buffer" : "") + (isArray ? "_array" : "") +
         (isDepth ? "_depth" : "");
}

const char* ImageShape::accessName() const { return std::array{"read_only", "write_only", "read_write"}.at(access); }

bool readImageOperation(Reader& reader) {
  if (reader.instruction().opcode == spv::OpImageWrite) {
    write(reader);
    return true;
  }
  return reader.defineIfAny(translate(reader));
}

}  // namespace weft::compiler::spirv
