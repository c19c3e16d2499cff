#include "compiler/lower/realign_variables.h"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/abi.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr Align kGiven = Align::Constant<kMaxAlignment>();

void moveToLargerStorage(AllocaInst& variable) {
  for (User* user : make_early_inc_range(variable.users())) {
    if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) {
      marker->eraseFromParent();
    }
  }
  Builder builder(&*variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  const uint64_t bytes = *variable.getAllocationSize(variable.getDataLayout()) + realignmentBytes(variable.getAlign());
  AllocaInst* storage = newVariable(builder, ArrayType::get(builder.getInt8Ty(), bytes));
  storage->setAlignment(kGiven);
  builder.SetInsertPoint(storage->getNextNode());
  replaceAndErase(&variable, realign(builder, storage, variable.getAlign()));
}

}  // namespace

uint64_t realignmentBytes(Align alignment) { return std::max(alignment, kGiven).value() - kGiven.value(); }

Value* realign(Builder& builder, Value* storage, Align alignment) {
  if (alignment <= kGiven) {
    return storage;
  }
  Value* address = builder.CreatePtrToInt(storage, builder.getInt64Ty());
  return builder.CreateInBoundsPtrAdd(storage, builder.CreateAnd(builder.CreateNeg(address), alignment.value() - 1));
}

void realignPrivateVariables(Function& function) {
  for (AllocaInst* variable : collect<AllocaInst>(function)) {
    if (variable->getAlign() <= kGiven) {
      continue;
    }
    if (PointerMayBeCaptured(variable, /*ReturnCaptures=*/true)) {
      moveToLargerStorage(*variable);
    } else {
      variable->setAlignment(kGiven);
    }
  }
}

void limitParameterAlignment(Function& function) {
  for (llvm::Argument& parameter : function.args()) {
    if (parameter.getType()->isPointerTy() && !parameter.hasByValAttr() &&
        parameter.getParamAlign().valueOrOne() > kGiven) {
      parameter.removeAttr(Attribute::Alignment);
    }
  }
}

}  // namespace weft::compiler
