#include "compiler/spirv/builtin_calls.h"

#include <array>

#include "compiler/builtins/library.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/builtins/prototype.h"

namespace weft::compiler::spirv {
namespace {

struct Scalar {
  const char* name;
  const char* mangled;
  const char* mangledUnsigned;
};

const Scalar& scalarOf(const llvm::Type* number) {
  static constexpr Scalar kIntegerScalars[] = {
      {"char", "c", "h"}, {"short", "s", "t"}, {"int", "i", "j"}, {"long", "l", "m"}};
  static constexpr Scalar kFloatScalars[] = {{"half", "Dh", "Dh"}, {"float", "f", "f"}, {"double", "d", "d"}};
  const unsigned sizeClass = llvm::Log2_32(number->getScalarSizeInBits() / 8);
  return number->isFPOrFPVectorTy() ? kFloatScalars[sizeClass - 1] : kIntegerScalars[sizeClass];
}

std::string counted(llvm::StringRef name) { return std::to_string(name.size()) + name.str(); }

std::string mangle(const Reader& reader, llvm::Type* number, bool isUnsigned) {
  reader.require(isOf(number, kNumbers), "this instruction works only on numbers");
  const std::string vector = number->isVectorTy() ? "Dv" + std::to_string(widthOf(number)) + "_" : "";
  return vector + (isUnsigned ? scalarOf(number).mangledUnsigned : scalarOf(number).mangled);
}

std::string mangle(const Reader& reader, const Actual& actual) {
  if (!actual.typeName.empty()) {
    return counted(actual.typeName);
  }
  if (!actual.pointee) {
    return mangle(reader, actual.value->getType(), actual.isUnsigned);
  }
  return "PU3AS" + std::to_string(actual.value->getType()->getPointerAddressSpace()) +
         (actual.pointee->isVoidTy() ? "v" : mangle(reader, actual.pointee, actual.isUnsigned));
}

}  // namespace

Actual Actual::pointer(Value* address, llvm::Type* pointee) {
  Actual actual(address);
  actual.pointee = pointee;
  return actual;
}

Actual Actual::named(Value* value, std::string typeName) {
  Actual actual(value);
  actual.typeName = std::move(typeName);
  return actual;
}

llvm::CallInst* callBuiltin(Reader& reader, const llvm::Twine& name, llvm::Type* result, ArrayRef<Actual> arguments) {
  // The tag keeps the name apart from any function of the program's own, which may be written on this very built-in.
  const std::string tag = "spirv" + (isOf(result, kNumbers) ? "_" + openClName(result, false) : "");
  std::string symbol = "_Z" + counted(name.str()) + "B" + counted(tag) + (arguments.empty() ? "v" : "");
  SmallVector<Value*> values;
  for (const Actual& argument : arguments) {
    symbol += mangle(reader, argument);
    values.push_back(argument.value);
  }
  const auto types = llvm::map_to_vector(values, [](Value* value) { return value->getType(); });
  auto* type = llvm::FunctionType::get(result, types, false);
  Function* callee = reader.module.getFunction(symbol);
  if (!callee) {
    callee = Function::Create(type, Function::ExternalLinkage, symbol, reader.module);
    callee->setCallingConv(llvm::CallingConv::SPIR_FUNC);
    callee->setConvergent();
    callee->setDoesNotThrow();
    if (!isBuiltin(*callee) || (!result->isVectorTy() && isCalledByComponent(*callee))) {
      reader.refuse("this needs the built-in function " + Prototype::of(symbol).key() + ", which does not exist");
    }
  }
  reader.require(callee->getFunctionType() == type, "the name " + symbol + " is reserved");
  llvm::CallInst* call = reader.builder.CreateCall(callee, values);
  call->setCallingConv(callee->getCallingConv());
  return call;
}

Value* callTest(Reader& reader, const llvm::Twine& name, unsigned width, ArrayRef<Actual> arguments) {
  const unsigned bits = width == 1 ? 32 : arguments.front().value->getType()->getScalarSizeInBits();
  return reader.builder.CreateIsNotNull(
      callBuiltin(reader, name, withWidth(reader.builder.getIntNTy(bits), width), arguments));
}

bool isCalledByComponent(const Function& builtin) {
  const auto isInLibrary = [](Prototype prototype) {
    const bool isAsGiven = Library::has(prototype.key());
    for (Prototype::Parameter& parameter : prototype.parameters) {
      parameter.element = parameter.element == "half" ? "float" : parameter.element;
    }
    return isAsGiven || Library::has(prototype.key());
  };
  const Prototype whole = Prototype::of(builtin.getName());
  Prototype scalar = whole;
  for (Prototype::Parameter& parameter : scalar.parameters) {
    parameter.width = 1;
  }
  return !isInLibrary(whole) && isInLibrary(scalar);
}

std::string openClName(llvm::Type* number, bool isUnsigned) {
  return (isUnsigned && number->isIntOrIntVectorTy() ? "u" : "") + std::string(scalarOf(number).name) +
         (number->isVectorTy() ? std::to_string(widthOf(number)) : "");
}

const char* suffixOf(uint64_t rounding) { return std::array{"_rte", "_rtz", "_rtp", "_rtn"}.at(rounding); }

llvm::Type* withWidth(llvm::Type* scalar, unsigned width) {
  return width == 1 ? scalar : llvm::FixedVectorType::get(scalar, width);
}

}  // namespace weft::compiler::spirv
