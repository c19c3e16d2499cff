// The library holds few overloads, and this makes the others from them. A vector form calls the scalar one for each
// component, so that both give the same bits. A half form calls the float one.

#include <llvm/ADT/StringSwitch.h>

#include "compiler/builtins/builtin_call.h"

namespace weft::compiler {
namespace {

using namespace llvm;

/// The prefix of a function's faster form for -cl-fast-relaxed-math and -cl-unsafe-math-optimizations.
constexpr const char* kRelaxedPrefix = "relaxed_";

Prototype withScalars(Prototype prototype) {
  for (Prototype::Parameter& parameter : prototype.parameters) {
    parameter.width = 1;
  }
  return prototype;
}

Prototype withFloats(Prototype prototype) {
  for (Prototype::Parameter& parameter : prototype.parameters) {
    if (parameter.element == "half") {
      parameter.element = "float";
    }
  }
  return prototype;
}

/// The type of a result that is returned through a pointer, as by `frexp` and `sincos`; or null.
Type* outputType(const Prototype::Parameter& parameter, IRBuilder<>& builder) {
  if (!parameter.isPointer) {
    return nullptr;
  }
  return StringSwitch<Type*>(parameter.element)
      .Case("half", builder.getHalfTy())
      .Case("float", builder.getFloatTy())
      .Case("double", builder.getDoubleTy())
      .Case("int", builder.getInt32Ty())
      .Default(nullptr);
}

/// A comparison in the library gives a `bool`. In the language it gives 1 for a scalar, and -1 for a vector's
/// component.
Value* coerce(IRBuilder<>& builder, Value* value, Type* type, bool isComponent = false) {
  if (type->isFPOrFPVectorTy()) {
    return builder.CreateFPCast(value, type);
  }
  if (type->isIntOrIntVectorTy()) {
    return builder.CreateIntCast(value, type, isComponent);
  }
  return type->isPointerTy() ? builder.CreateAddrSpaceCast(value, type) : value;
}

/// Calls `callee` for one component of the call, or for the whole of it.
Value* callOnce(const BuiltinCall& call, const Prototype& callee, std::optional<unsigned> component) {
  IRBuilder<>& builder = call.builder;
  const std::string key = callee.key();
  FunctionType* type = call.library.declare(key).getFunctionType();
  SmallVector<Value*> arguments;
  AllocaInst* output = nullptr;
  for (unsigned index = 0; index < type->getNumParams(); ++index) {
    Value* argument = call.argument(index);
    if (Type* element = outputType(callee.parameters[index], builder)) {
      argument = output = call.temporary(element);
    } else if (component && argument->getType()->isVectorTy()) {
      argument = builder.CreateExtractElement(argument, *component);
    }
    arguments.push_back(coerce(builder, argument, type->getParamType(index)));
  }
  Value* result = call.callLibrary(key, arguments);
  if (output) {
    const unsigned last = type->getNumParams() - 1;
    Type* element = outputType(call.prototype.parameters[last], builder);
    Value* value = coerce(builder, builder.CreateLoad(output->getAllocatedType(), output), element);
    builder.CreateStore(value, builder.CreateConstInBoundsGEP1_32(element, call.pointer(last), component.value_or(0)));
  }
  return coerce(builder, result, component ? call.resultType()->getScalarType() : call.resultType(), bool(component));
}

Prototype relaxIfAllowed(const BuiltinCall& call, const Prototype& callee) {
  Prototype relaxed = callee;
  relaxed.name = kRelaxedPrefix + callee.name;
  const bool isAllowed = isa<FPMathOperator>(call.instruction) && call.instruction.hasApproxFunc();
  return isAllowed && Library::has(relaxed.key()) ? relaxed : callee;
}

Value* callForEachComponent(const BuiltinCall& call, const Prototype& callee) {
  auto* type = cast<FixedVectorType>(call.resultType());
  Value* result = PoisonValue::get(type);
  for (unsigned component = 0; component < type->getNumElements(); ++component) {
    result = call.builder.CreateInsertElement(result, callOnce(call, callee, component), component);
  }
  return result;
}

std::optional<Prototype> findCallee(const Prototype& prototype) {
  if (Library::has(prototype.key())) {
    return prototype;
  }
  Prototype widened = withFloats(prototype);
  return Library::has(widened.key()) ? std::optional(widened) : std::nullopt;
}

}  // namespace

Expansion findInLibrary(const Prototype& prototype) {
  if (const std::optional<Prototype> callee = findCallee(prototype)) {
    return [callee](const BuiltinCall& call) { return callOnce(call, relaxIfAllowed(call, *callee), std::nullopt); };
  }
  if (const std::optional<Prototype> callee = findCallee(withScalars(prototype))) {
    return [callee](const BuiltinCall& call) { return callForEachComponent(call, relaxIfAllowed(call, *callee)); };
  }
  return {};
}

}  // namespace weft::compiler
