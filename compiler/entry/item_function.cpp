#include "compiler/entry/item_function.h"

#include "compiler/analysis/flow.h"
#include "compiler/analysis/waiting.h"
#include "compiler/entry/input_values.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"
#include "compiler/jit/code_image.h"
#include "compiler/lower/inline_calls.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void setItemInputs(Builder& builder, InputValues& inputs, Value* item) {
  Type* size = builder.getInt64Ty();
  for (unsigned axis = 0; axis < 3; ++axis) {
    auto wide = [&](Input input) { return builder.CreateZExt(inputs.get(input, axis), size); };
    Value* localId = loadField(builder, size, item, offsetof(WorkItem, localId), axis);
    Value* groupId = loadField(builder, size, item, offsetof(WorkItem, groupId), axis);
    Value* origin = builder.CreateAdd(builder.CreateMul(groupId, wide(Input::LocalSize)), wide(Input::GlobalOffset));
    inputs.set(Input::Position, axis, localId);
    inputs.set(Input::GroupId, axis, groupId);
    inputs.set(Input::GlobalId, axis, builder.CreateAdd(origin, localId));
    inputs.set(Input::TileSize, axis, loadField(builder, size, item, offsetof(WorkItem, localSize), axis));
  }
}

/// Private memory is this function's frame.
void setPrivateBounds(Builder& builder, const Kernel& kernel, InputValues& inputs) {
  if (kernel.input(Input::PrivateBegin)->use_empty()) {
    return;
  }
  constexpr uint64_t kRedZone = 128;
  Value* bottom = builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt64Ty());
  Value* top = builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::frameaddress, {builder.getInt32(0)});
  inputs.set(Input::PrivateBegin, builder.CreateSub(bottom, builder.getInt64(kRedZone)));
  inputs.set(Input::PrivateEnd, builder.CreatePtrToInt(top, builder.getInt64Ty()));
}

/// Makes work-items that skip part of one iteration wait for the rest before they start the next.
void reconvergeAtLatches(const Flow& flow) {
  auto meets = [](const Instruction& each) { return primitiveOf(&each) == Primitive::SubGroupBarrier; };
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    if (anyIn(*loop, meets)) {
      Builder builder(loop->getLoopLatch()->getTerminator());
      insertBarrier(builder, Primitive::SubGroupBarrier);
    }
  }
}

void callExecutorAtBarriers(Function& function, Value* item) {
  const Flow flow(function);
  reconvergeAtLatches(flow);
  uint32_t points = 0;
  for (BasicBlock* block : flow.blocks()) {
    for (Instruction& barrier : make_early_inc_range(make_filter_range(*block, isCollective))) {
      Builder builder(&barrier);
      Type* pointer = builder.getPtrTy();
      if (primitiveOf(&barrier) == Primitive::Barrier) {
        builder.CreateCall(FunctionType::get(builder.getVoidTy(), {pointer}, false),
                           loadField(builder, pointer, item, offsetof(WorkItem, barrier)), {item});
      } else {
        builder.CreateCall(FunctionType::get(builder.getVoidTy(), {pointer, builder.getInt32Ty()}, false),
                           loadField(builder, pointer, item, offsetof(WorkItem, meetSubGroup)),
                           {item, builder.getInt32(points)});
      }
      ++points;
      barrier.eraseFromParent();
    }
  }
}

void yieldAtPolls(Function& function, Value* item) {
  for (Instruction* poll : findAwaitedPolls(Flow(function))) {
    Builder builder(poll);
    builder.CreateCall(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                       loadField(builder, builder.getPtrTy(), item, offsetof(WorkItem, yield)), {item});
  }
}

}  // namespace

void buildItemFunction(Kernel& kernel) {
  Builder builder(kernel.module.getContext());
  Function* function =
      kernel.newFunction(kItemPrefix + kernel.signature.name, {builder.getPtrTy(), builder.getPtrTy()});
  builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "entry", function));
  Value* item = function->getArg(1);
  InputValues inputs(builder, kernel, function->getArg(0),
                     loadField(builder, builder.getPtrTy(kLocal), item, offsetof(WorkItem, localArena)));
  setItemInputs(builder, inputs, item);
  setPrivateBounds(builder, kernel, inputs);
  CallInst* call = builder.CreateCall(kernel.body, inputs.all());
  builder.CreateRetVoid();
  inlineCall(*call);
  kernel.simplifier.normaliseLoops(*function);
  callExecutorAtBarriers(*function, item);
  if (kernel.yields) {
    yieldAtPolls(*function, item);
  }
  kernel.body = function;
}

}  // namespace weft::compiler
