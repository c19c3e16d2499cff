// Built-ins that pick bits or components, whatever their type: select, bitselect, any, all, shuffle and shuffle2.

#include "compiler/builtins/builtin_call.h"

namespace weft::compiler {
namespace {

using namespace llvm;

unsigned widthOf(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

Value* selectValues(const BuiltinCall& call) {
  Value* choice = call.argument(2);
  Value* takesSecond =
      choice->getType()->isVectorTy() ? call.builder.CreateIsNeg(choice) : call.builder.CreateIsNotNull(choice);
  return call.builder.CreateSelect(takesSecond, call.argument(1), call.argument(0));
}

Value* bitselect(const BuiltinCall& call) {
  IRBuilder<>& builder = call.builder;
  Type* bits = call.resultType()->getWithNewType(builder.getIntNTy(call.resultType()->getScalarSizeInBits()));
  const auto operand = [&](unsigned index) { return builder.CreateBitCast(call.argument(index), bits); };
  Value* mask = operand(2);
  Value* fromFirst = builder.CreateAnd(operand(0), builder.CreateNot(mask));
  return builder.CreateBitCast(builder.CreateOr(fromFirst, builder.CreateAnd(operand(1), mask)), call.resultType());
}

Value* combineSigns(const BuiltinCall& call, Instruction::BinaryOps operation) {
  IRBuilder<>& builder = call.builder;
  Value* value = call.argument(0);
  Value* combined = value;
  if (value->getType()->isVectorTy()) {
    combined = builder.CreateExtractElement(value, uint64_t{0});
    for (unsigned component = 1; component < widthOf(value); ++component) {
      combined = builder.CreateBinOp(operation, combined, builder.CreateExtractElement(value, component));
    }
  }
  return builder.CreateZExt(builder.CreateIsNeg(combined), call.resultType());
}

Value* shuffleComponents(const BuiltinCall& call) {
  IRBuilder<>& builder = call.builder;
  const bool hasTwoSources = call.instruction.arg_size() == 3;
  Value* mask = call.argument(hasTwoSources ? 2 : 1);
  const unsigned sourceWidth = widthOf(call.argument(0));
  Value* result = PoisonValue::get(call.resultType());
  for (unsigned component = 0; component < widthOf(mask); ++component) {
    Value* position = builder.CreateExtractElement(mask, component);
    Value* within = builder.CreateAnd(position, sourceWidth - 1);
    Value* picked = builder.CreateExtractElement(call.argument(0), within);
    if (hasTwoSources) {
      Value* isInSecond = builder.CreateIsNotNull(builder.CreateAnd(position, sourceWidth));
      picked = builder.CreateSelect(isInSecond, builder.CreateExtractElement(call.argument(1), within), picked);
    }
    result = builder.CreateInsertElement(result, picked, component);
  }
  return result;
}

}  // namespace

Expansion findSelection(const Prototype& prototype) {
  if (any_of(prototype.parameters,
             [](const auto& parameter) { return parameter.isPointer || !parameter.isNumeric(); })) {
    return {};
  }
  const auto is = [&](std::string_view name, size_t count) {
    return prototype.name == name && prototype.parameters.size() == count;
  };
  if (is("select", 3)) {
    return selectValues;
  }
  if (is("bitselect", 3)) {
    return bitselect;
  }
  if (is("any", 1) || is("all", 1)) {
    const auto operation = is("any", 1) ? Instruction::Or : Instruction::And;
    return [operation](const BuiltinCall& call) { return combineSigns(call, operation); };
  }
  if ((is("shuffle", 2) || is("shuffle2", 3)) && prototype.parameters[0].width > 1) {
    return shuffleComponents;
  }
  return {};
}

}  // namespace weft::compiler
