#include "compiler/ir/subroutines.h"
#include "compiler/vectorize/vectorize.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The number of slots is part of a vector form, so that places in private arrays are constants.
auto parametersOf(Function& subroutine) {
  return make_filter_range(subroutine.args(), [](const llvm::Argument& each) {
    return !each.use_empty() && each.getArgNo() != indexOf(Input::SlotCount);
  });
}

/// Takes a mask with some lane set, and then one scalar for each parameter that has a stride, or else a vector.
Function* vectorFormOf(Function& subroutine, const BundleBuilder& caller, ConstantInt* slots) {
  const Kernel& kernel = caller.kernel;
  const std::string name =
      (subroutine.getName() + "." + Twine(caller.bundle.lanes) + "of" + Twine(slots->getZExtValue())).str();
  if (Function* known = kernel.module.getFunction(name)) {
    return known;
  }
  Builder ir(kernel.module.getContext());
  SmallVector<Type*> types = {caller.wideType(ir.getInt1Ty())};
  for (const llvm::Argument& parameter : parametersOf(subroutine)) {
    types.push_back(numberIn(parameter, kStride) ? parameter.getType() : caller.wideType(parameter.getType()));
  }
  Type* resultType = subroutine.getReturnType()->isVoidTy() ? nullptr : caller.wideType(subroutine.getReturnType());
  Function* form = kernel.newFunction(name, types, resultType);
  ir.SetInsertPoint(BasicBlock::Create(ir.getContext(), "entry", form));

  const Bundle bundle{.lanes = caller.bundle.lanes, .skipFrom = caller.bundle.skipFrom, .axes = kernel.axes()};
  const Flow flow(subroutine);
  const Shapes shapes(flow, bundle.extent());
  BundleBuilder builder(ir, kernel, bundle, shapes);
  const auto define = [&](const llvm::Argument& parameter, Value* value) {
    builder.define(
        &parameter, [&](unsigned) { return value; },
        [&](Part) { return value->getType() == parameter.getType() ? builder.broadcast(value) : value; });
  };
  define(*inputOf(subroutine, Input::SlotCount), slots);
  for (const auto& [parameter, argument] : zip(parametersOf(subroutine), drop_begin(form->args()))) {
    define(parameter, &argument);
  }
  Value* result = resultType ? newVariable(ir, resultType, "result") : nullptr;
  vectorize(builder, Mask({form->getArg(0)}, 1).withSome(), nullptr, result);
  ir.Insert(ReturnInst::Create(ir.getContext(), result ? ir.CreateLoad(resultType, result) : nullptr));
  return form;
}

}  // namespace

void widenCall(BundleBuilder& builder, CallInst& call, const Mask& mask) {
  Builder& ir = builder.ir;
  Function& subroutine = *call.getCalledFunction();
  Function* form = vectorFormOf(subroutine, builder,
                                cast<ConstantInt>(builder.lead(call.getArgOperand(indexOf(Input::SlotCount)), 0)));
  Widened result;
  for (const Part part : builder.parts(builder.bundle.rows)) {
    const auto emitCall = [&] {
      SmallVector<Value*> arguments = {mask.isFull() ? Constant::getAllOnesValue(form->getArg(0)->getType())
                                                     : mask.of(part)};
      for (const llvm::Argument& parameter : parametersOf(subroutine)) {
        Value* given = call.getArgOperand(parameter.getArgNo());
        arguments.push_back(numberIn(parameter, kStride) ? builder.lane(given, part, 0U) : builder.vector(given, part));
      }
      return ir.CreateCall(form, arguments);
    };
    Value* hasSome = mask.isFull() ? ir.getTrue() : anyOf(ir, {mask.of(part)});
    if (call.getType()->isVoidTy()) {
      emitIf(ir, hasSome, emitCall);
    } else {
      result.vectors.push_back(
          builder.choose(hasSome, emitCall, [&] { return Constant::getNullValue(form->getReturnType()); }));
    }
  }
  builder.define(&call, std::move(result));
}

}  // namespace weft::compiler
