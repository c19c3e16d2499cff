#include "compiler/spirv/reader.h"

#include "compiler/spirv/limits.h"

namespace weft::compiler::spirv {
namespace {

using llvm::Twine;

std::string describe(const llvm::Type* type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type->print(stream, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

const char* describe(unsigned scalars) {
  switch (scalars) {
    case kBools:
      return "Boolean";
    case kIntegers:
      return "integer";
    case kFloats:
      return "floating-point";
    default:
      return "numeric";
  }
}

}  // namespace

bool isOf(const llvm::Type* type, unsigned scalars) {
  if (!type) {
    return false;
  }
  return (scalars & (type->isIntOrIntVectorTy(1)  ? kBools
                     : type->isIntOrIntVectorTy() ? kIntegers
                     : type->isFPOrFPVectorTy()   ? kFloats
                                                  : 0)) != 0;
}

unsigned widthOf(const llvm::Type* type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

uint64_t Type::partCount() const {
  if (is(spv::OpTypeVector)) {
    return widthOf(value);
  }
  return is(spv::OpTypeArray) ? value->getArrayNumElements() : is(spv::OpTypeStruct) ? parts.size() : 0;
}

void Reader::require(bool condition, const Twine& reason) const {
  if (!condition) {
    refuse(reason);
  }
}

void Reader::checkDecorations() const {
  if (const Instruction* decoration = annotations.findUnsupported(instruction().result)) {
    binary.lack(*decoration, "this decoration is not supported");
  }
}

void Reader::refuseId(Id id, const char* wanted) const {
  if (const auto cause = unsupported_.find(id); cause != unsupported_.end()) {
    throw Unsupported(cause->second);
  }
  refuse("%" + Twine(id) + " is not " + wanted);
}

const Type& Reader::type(Id id) const {
  const auto found = types.find(id);
  if (found == types.end()) {
    refuseId(id, "a type");
  }
  return found->second;
}

const Reader::Callable& Reader::function(Id id) const {
  const auto found = functions.find(id);
  if (found == functions.end()) {
    refuseId(id, "a function");
  }
  return found->second;
}

llvm::Type* Reader::resultType(unsigned scalars) const {
  llvm::Type* type = resultType().value;
  require(isOf(type, scalars), Twine("the result must be ") + describe(scalars));
  return type;
}

const Type& Reader::sized(const Type& type) const {
  require(type.stored != nullptr, "the type %" + Twine(type.declaration->result) + " has no size");
  return type;  // NOLINT(bugprone-return-const-ref-from-parameter): every type is kept in `types`.
}

const Type& Reader::pointee(const Type& pointer) const {
  require(pointer.is(spv::OpTypePointer), "the type %" + Twine(pointer.declaration->result) + " is not a pointer");
  return *pointer.parts[0];
}

Object Reader::objectNamed(Id id) const {
  const auto local = locals_.find(id);
  const Object object = local != locals_.end() ? local->second : globals_.lookup(id);
  if (object.value) {
    return object;
  }
  // Where Khronos' translator compares or returns the address of a function, it names the function itself.
  const auto callable = functions.find(id);
  if (callable == functions.end()) {
    refuseId(id, "a value that is defined here");
  }
  return {&addressTypes.at(callable->second.type), callable->second.function};
}

Object Reader::object(size_t index, const Type& type) const {
  const Object found = object(index);
  require(found.type->value == type.value,
          "%" + Twine(instruction()[index]) + " must have the type %" + Twine(type.declaration->result));
  return found;
}

Object Reader::pointer(size_t index) const {
  const Object found = object(index);
  require(found.type->is(spv::OpTypePointer), "%" + Twine(instruction()[index]) + " must be a pointer");
  return found;
}

Value* Reader::value(size_t index, unsigned scalars) const {
  const Object found = object(index);
  require(isOf(found.type->value, scalars), "%" + Twine(instruction()[index]) + " must be " + describe(scalars));
  return found.value;
}

Value* Reader::value(size_t index, llvm::Type* type) const {
  const Object found = object(index);
  if (found.type->value != type) {
    refuse("%" + Twine(instruction()[index]) + " is " + describe(found.type->value) + ", and must be " +
           describe(type));
  }
  return found.value;
}

Value* Reader::scalarInteger(size_t index) const {
  Value* found = value(index, kIntegers);
  require(!found->getType()->isVectorTy(), "%" + Twine(instruction()[index]) + " must be a scalar");
  return found;
}

Value* Reader::integer(size_t index, unsigned bits) {
  return builder.CreateZExtOrTrunc(scalarInteger(index), builder.getIntNTy(bits));
}

uint64_t Reader::constantNamed(Id id) const {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(objectNamed(id).value);
  require(number != nullptr, "%" + Twine(id) + " must be an integer constant");
  return number->getZExtValue();
}

void Reader::define(Object object) {
  llvm::Type* held = object.value->getType();
  const Type& type = sized(*object.type);
  if (held != type.value && !(type.isAggregate() && held->isPointerTy())) {
    refuse("the result is " + describe(held) + ", but its type is given as " + describe(type.value));
  }
  object.isVolatile |= annotations.has(instruction().result, spv::DecorationVolatile);
  (isInFunction ? locals_ : globals_)[instruction().result] = object;
}

bool Reader::defineIfAny(Value* value) {
  if (value) {
    define(value);
  }
  return value != nullptr;
}

llvm::Align Reader::checkedAlignment(uint64_t bytes) const {
  require(llvm::isPowerOf2_64(bytes) && bytes <= kMaxAlignmentBytes,
          "the alignment " + Twine(bytes) + " is not a power of two up to " + Twine(kMaxAlignmentBytes));
  return llvm::Align(bytes);
}

llvm::Align Reader::alignmentOf(Id id, const Type& type) const {
  const std::optional<Id> given = annotations.number(id, spv::DecorationAlignmentId);
  const uint64_t bytes = given ? constantNamed(*given) : annotations.number(id, spv::DecorationAlignment).value_or(0);
  return std::max(module.getDataLayout().getABITypeAlign(sized(type).stored),
                  checkedAlignment(std::max<uint64_t>(bytes, 1)));
}

Value* Reader::addressOf(const Object& object) {
  if (object.value->getType()->isPointerTy()) {
    return object.value;
  }
  llvm::GlobalVariable*& variable = storedConstants_[object.value];
  if (!variable) {
    variable = new llvm::GlobalVariable(module, object.type->stored, /*isConstant=*/true,
                                        llvm::GlobalValue::PrivateLinkage, llvm::cast<llvm::Constant>(object.value), "",
                                        nullptr, llvm::GlobalValue::NotThreadLocal, kConstant);
    variable->setAlignment(module.getDataLayout().getABITypeAlign(object.type->stored));
  }
  return variable;
}

Value* Reader::load(const Type& type, Value* address, llvm::Align alignment, bool isVolatile) {
  if (!sized(type).isAggregate()) {
    return fromStored(type, builder.CreateAlignedLoad(type.stored, address, alignment, isVolatile));
  }
  llvm::AllocaInst* copy = temporary(type);
  builder.CreateMemCpy(copy, copy->getAlign(), address, alignment, sizeOf(type), isVolatile);
  return copy;
}

void Reader::store(const Object& object, Value* address, llvm::Align alignment, bool isVolatile) {
  if (!object.type->isAggregate()) {
    builder.CreateAlignedStore(toStored(object), address, alignment, isVolatile);
  } else if (llvm::isa<llvm::ConstantAggregateZero>(object.value)) {
    builder.CreateMemSet(address, builder.getInt8(0), sizeOf(*object.type), alignment, isVolatile);
  } else if (!llvm::isa<llvm::UndefValue>(object.value)) {
    builder.CreateMemCpy(address, alignment, addressOf(object),
                         module.getDataLayout().getABITypeAlign(object.type->stored), sizeOf(*object.type), isVolatile);
  }
}

Value* Reader::toStored(const Object& object) {
  return isOf(object.type->value, kBools) ? builder.CreateZExt(object.value, object.type->stored) : object.value;
}

Value* Reader::fromStored(const Type& type, Value* stored) {
  return isOf(type.value, kBools) ? builder.CreateIsNotNull(stored) : stored;
}

}  // namespace weft::compiler::spirv
