// The library holds few overloads, and this makes the others from them. A vector form calls the scalar one for each
// component, so that both give the same bits. A half form calls the float one.

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/ir/canonicalise_nans.h"

namespace weft::compiler {
namespace {

using namespace llvm;

/// A product of up to this many factors is well within the error that `pow` is allowed.
constexpr unsigned kMostFactors = 8;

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

/// Whether the built-in picks, moves or looks at the bits of a number, where others compute with its value.
bool handlesBits(StringRef name) {
  if (name.contains("sub_group_") || name.starts_with("work_group_")) {
    return !name.ends_with("_add") && !name.ends_with("_mul");
  }
  return name.contains("_image") ||
         is_contained({"min", "max", "fmin", "fmax", "minmag", "maxmag", "clamp", "fabs", "copysign", "signbit", "nan"},
                      name);
}

/// Calls `callee` for one component of the call, or for the whole of it.
Value* callOnce(const BuiltinCall& call, const Prototype& callee, std::optional<unsigned> component) {
  IRBuilder<>& builder = call.builder;
  const std::string key = callee.key();
  FunctionType* type = call.library.declare(key).getFunctionType();
  const bool computes = !handlesBits(callee.name);
  SmallVector<Value*> arguments;
  AllocaInst* output = nullptr;
  for (unsigned index = 0; index < type->getNumParams(); ++index) {
    Value* argument = call.argument(index);
    if (Type* element = outputType(callee.parameters[index], builder)) {
      argument = output = call.temporary(element);
    } else if (component && argument->getType()->isVectorTy()) {
      argument = builder.CreateExtractElement(argument, *component);
    }
    argument = coerce(builder, argument, type->getParamType(index));
    arguments.push_back(computes && argument->getType()->isFPOrFPVectorTy() ? withAnyNan(builder, argument) : argument);
  }
  Value* result = call.callLibrary(key, arguments);
  if (output) {
    const unsigned last = type->getNumParams() - 1;
    Type* element = outputType(call.prototype.parameters[last], builder);
    Value* value = call.computed(coerce(builder, builder.CreateLoad(output->getAllocatedType(), output), element));
    builder.CreateStore(value, builder.CreateConstInBoundsGEP1_32(element, call.pointer(last), component.value_or(0)));
  }
  Type* resultType = component ? call.resultType()->getScalarType() : call.resultType();
  Value* coerced = coerce(builder, result, resultType, bool(component));
  return computes || coerced != result ? call.computed(coerced) : coerced;
}

/// The library has a faster form of some functions for fast maths.
Prototype chooseForm(const BuiltinCall& call, const Prototype& callee) {
  Prototype relaxed = callee;
  relaxed.name = "relaxed_" + callee.name;
  const bool isRelaxed = isa<FPMathOperator>(call.instruction) && call.instruction.getFastMathFlags().approxFunc();
  return isRelaxed && Library::has(relaxed.key()) ? relaxed : callee;
}

/// pow(x, 2.0f) => x * x
Value* multiplyOutPower(const BuiltinCall& call) {
  if ((call.prototype.name != "pow" && call.prototype.name != "pown") ||
      call.resultType()->getScalarSizeInBits() == 16) {
    return nullptr;
  }
  for (unsigned factors = 1; factors <= kMostFactors; ++factors) {
    using namespace PatternMatch;
    if (match(call.argument(1), m_CombineOr(m_SpecificFP(factors), m_SpecificInt(factors)))) {
      Value* product = call.argument(0);
      while (--factors > 0) {
        product = call.builder.CreateFMul(product, call.argument(0));
      }
      return product;
    }
  }
  return nullptr;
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
  const std::optional<Prototype> whole = findCallee(prototype);
  const std::optional<Prototype> callee = whole ? whole : findCallee(withScalars(prototype));
  if (!callee) {
    return {};
  }
  return [callee, isWhole = whole.has_value()](const BuiltinCall& call) {
    if (Value* product = multiplyOutPower(call)) {
      return call.computed(product);
    }
    const Prototype form = chooseForm(call, *callee);
    return isWhole ? callOnce(call, form, std::nullopt) : callForEachComponent(call, form);
  };
}

}  // namespace weft::compiler
