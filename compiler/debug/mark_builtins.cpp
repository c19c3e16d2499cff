#include "compiler/debug/mark_builtins.h"

#include "compiler/builtins/prototype.h"
#include "compiler/checks.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void mark(Builder& builder, StringRef name, ArrayRef<Value*> arguments) {
  auto* type = FunctionType::get(builder.getVoidTy(),
                                 map_to_vector(arguments, [](const Value* each) { return each->getType(); }), false);
  builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
}

/// A double holds every `int` and every `float`.
Value* asFourDoubles(Builder& builder, Value* coordinates) {
  Value* all = Constant::getNullValue(FixedVectorType::get(builder.getDoubleTy(), 4));
  for (const unsigned axis : seq(componentsOf(coordinates->getType()))) {
    Value* one = coordinates->getType()->isVectorTy() ? builder.CreateExtractElement(coordinates, axis) : coordinates;
    one = one->getType()->isIntegerTy() ? builder.CreateSIToFP(one, builder.getDoubleTy())
                                        : builder.CreateFPExt(one, builder.getDoubleTy());
    all = builder.CreateInsertElement(all, one, axis);
  }
  return all;
}

void markImageAccess(Builder& builder, CallInst& call, bool writes) {
  const bool hasSampler = call.getArgOperand(1)->getType()->isPointerTy();
  Type* word = builder.getInt64Ty();
  mark(builder, kImageMark,
       {builder.getInt32(writes ? CheckedSite::kWrites : CheckedSite::kReads),
        builder.CreateAddrSpaceCast(call.getArgOperand(0), builder.getPtrTy()),
        hasSampler ? builder.CreatePtrToInt(call.getArgOperand(1), word) : builder.getInt64(0),
        asFourDoubles(builder, call.getArgOperand(hasSampler ? 2 : 1))});
}

}  // namespace

void markBuiltins(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    const Prototype prototype = function->isDeclaration() ? Prototype::of(function->getName()) : Prototype();
    if (!prototype.scope.empty() || prototype.parameters.empty()) {
      continue;
    }
    const StringRef name = prototype.name;
    for (User* user : function->users()) {
      auto* call = cast<CallInst>(user);
      Builder builder(call);
      if (name == "barrier" || name == "work_group_barrier") {
        mark(builder, kFenceMark, call->getArgOperand(0));
      } else if (name.starts_with("read_image") || name.starts_with("write_image")) {
        markImageAccess(builder, *call, name.starts_with("write"));
      }
    }
  }
}

bool isMark(const Instruction& instruction, StringRef name) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() && call->getCalledFunction()->getName() == name;
}

}  // namespace weft::compiler
