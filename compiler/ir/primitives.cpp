#include "compiler/ir/primitives.h"

#include <array>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kPrefix = "__weft_";

// In the order of `Primitive`.
constexpr auto kNames = std::to_array<StringLiteral>({
    "global_id",
    "local_id",
    "group_id",
    "global_size",
    "global_offset",
    "local_size",
    "enqueued_local_size",
    "group_count",
    "dimensions",
    "has_scaling",
    "has_fma",
    "is_local",
    "is_private",
    "host",
    "group_scratch",
    "max_sub_group_size",
    "lane_ballot",
    "lane_shuffle",
    "converge",
    "lanes_agree",
    "sum_distances",
    "dot_shorts",
    "barrier",
    "scheduling_barrier",
    "sub_group_barrier",
    "sub_group_ballot",
    "sub_group_shuffle",
});

std::string symbolOf(Primitive primitive) { return (kPrefix + kNames[static_cast<size_t>(primitive)]).str(); }

CallInst* insertConvergentCall(Builder& builder, Primitive primitive, Type* result = nullptr,
                               ArrayRef<Value*> arguments = {}) {
  auto* type = FunctionType::get(result ? result : builder.getVoidTy(),
                                 map_to_vector(arguments, [](const Value* each) { return each->getType(); }), false);
  CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(symbolOf(primitive), type), arguments);
  // Folding takes the attribute from a call whose callee lacks it.
  call->getCalledFunction()->setConvergent();
  call->setDoesNotThrow();
  return call;
}

CallInst* touchingNoMemory(CallInst* call) {
  call->setOnlyAccessesInaccessibleMemory();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

}  // namespace

std::optional<Primitive> primitiveOf(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  if (!name.consume_front(kPrefix)) {
    return std::nullopt;
  }
  const auto* found = find(kNames, name.split('.').first);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Primitive>(found - kNames.begin()));
}

SmallVector<CallInst*> callsTo(Function& function, Primitive primitive) {
  SmallVector<CallInst*> calls = collect<CallInst>(function);
  erase_if(calls, [&](const CallInst* call) { return primitiveOf(call) != primitive; });
  return calls;
}

bool uses(const Module& module, Primitive primitive) {
  const Function* declaration = module.getFunction(symbolOf(primitive));
  return declaration && any_of(declaration->users(), [](const User* call) {
           return isCollective(*cast<Instruction>(call)) || !call->use_empty();
         });
}

void renamePrimitive(Module& module, Primitive from, Primitive to) {
  if (Function* function = module.getFunction(symbolOf(from))) {
    function->setName(symbolOf(to));
  }
}

void insertBarrier(Builder& builder, Primitive kind) { insertConvergentCall(builder, kind); }

void insertConverge(Builder& builder) { touchingNoMemory(insertConvergentCall(builder, Primitive::Converge)); }

Value* insertLanesAgree(Builder& builder, Value* key, Value* urgency, unsigned share) {
  return touchingNoMemory(insertConvergentCall(builder, Primitive::LanesAgree, builder.getInt1Ty(),
                                               {key, urgency, builder.getInt32(share)}));
}

Value* insertWordOperation(Builder& builder, Primitive kind, Value* left, Value* right) {
  Type* type = left->getType();
  const std::string name = symbolOf(kind) + "." + std::to_string(type->isVectorTy() ? componentsOf(type) : 0);
  CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type, type, type), {left, right});
  Function* callee = call->getCalledFunction();
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setSpeculatable();
  return call;
}

Value* insertLaunchHost(Builder& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(symbolOf(Primitive::Host), builder.getPtrTy()));
}

bool needsConvergence(const Instruction& instruction) {
  return primitiveOf(&instruction) >= Primitive::LaneBallot && primitiveOf(&instruction) <= Primitive::Converge;
}

bool isCollective(const Instruction& instruction) { return primitiveOf(&instruction) >= Primitive::Barrier; }

bool hasCollective(const Loop& loop) { return anyIn(loop, isCollective); }

bool hasCollective(const Function& function) { return any_of(instructions(function), isCollective); }

}  // namespace weft::compiler
