#include "compiler/entry/input_values.h"

namespace weft::compiler {

using namespace llvm;

Value* loadField(Builder& builder, Type* type, Value* structure, size_t offset, unsigned axis) {
  Value* field = builder.CreateInBoundsPtrAdd(structure, builder.getInt64(offset + axis * sizeof(uint64_t)));
  return builder.CreateLoad(type, field);
}

InputValues::InputValues(Builder& builder, const Kernel& kernel, Value* launch, Value* localArena)
    : builder_(builder), kernel_(kernel) {
  for (const llvm::Argument& argument : kernel.body->args()) {
    values_.push_back(PoisonValue::get(argument.getType()));
  }
  auto load = [&](Input input, size_t offset, unsigned axis = 0) {
    set(input, axis, loadField(builder, builder.getInt64Ty(), launch, offset, axis));
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    load(Input::LocalSize, offsetof(Launch, localSize), axis);
    load(Input::GlobalSize, offsetof(Launch, globalSize), axis);
    load(Input::GlobalOffset, offsetof(Launch, globalOffset), axis);
    load(Input::GroupCount, offsetof(Launch, groupCount), axis);
  }
  load(Input::Dimensions, offsetof(Launch, dimensions));
  load(Input::LocalScratchOffset, offsetof(Launch, localScratchOffset));
  load(Input::LocalArenaBytes, offsetof(Launch, localArenaBytes));
  load(Input::OwnTotals, offsetof(Launch, ownTotals));
  set(Input::LocalArena, localArena);
  set(Input::Host, loadField(builder, builder.getPtrTy(), launch, offsetof(Launch, host)));
  set(Input::Checks, loadField(builder, builder.getPtrTy(), launch, offsetof(Launch, checks)));

  Value* arguments = loadField(builder, builder.getPtrTy(), launch, offsetof(Launch, arguments));
  for (unsigned index = 0; index < kernel.signature.arguments.size(); ++index) {
    set(Input::Parameters, index, loadParameter(index, arguments));
  }
}

void InputValues::set(Input input, unsigned axis, Value* value) {
  Type* type = kernel_.input(input, axis)->getType();
  values_[indexOf(input, axis)] = value->getType() == type ? value : builder_.CreateZExtOrTrunc(value, type);
}

void InputValues::takeFrom(const Function& callee) {
  for (const auto& [index, value] : enumerate(values_)) {
    value = isa<Constant>(value) ? value : callee.getArg(index);
  }
}

Value* InputValues::loadParameter(unsigned index, Value* arguments) const {
  const Argument& argument = kernel_.signature.arguments[index];
  Type* type = kernel_.input(Input::Parameters, index)->getType();
  Value* place = builder_.CreateInBoundsPtrAdd(arguments, builder_.getInt64(argument.offset));
  if (argument.kind == Argument::Kind::LocalPointer) {
    return builder_.CreatePtrAdd(get(Input::LocalArena), builder_.CreateLoad(builder_.getInt64Ty(), place));
  }
  const bool isStructure = argument.kind == Argument::Kind::Value && type->isPointerTy();
  return isStructure ? place : builder_.CreateLoad(type, place);
}

}  // namespace weft::compiler
