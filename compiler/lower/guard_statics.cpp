#include "compiler/lower/guard_statics.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// How the Itanium ABI starts the name of the guard of a variable in a function.
constexpr StringLiteral kGuardPrefix = "_ZGVZ";
constexpr StringLiteral kGuard = "weft.guard";

/// Clang's code knows the first two.
enum GuardState : uint8_t { kUntouched = 0, kInitialized = 1, kClaimed = 2 };

/// A function that waits while `guard` is claimed. It returns `kUntouched` to the one caller that then holds the claim.
Function* defineClaim(GlobalVariable& guard) {
  Builder builder(guard.getContext());
  Function* claim = Function::Create(FunctionType::get(builder.getInt8Ty(), false), GlobalValue::InternalLinkage,
                                     "weft.claim", guard.getParent());
  builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "entry", claim));
  BasicBlock* attempt = newBlock(builder, "attempt");
  BasicBlock* settled = newBlock(builder, "settled");
  BasicBlock* ready = newBlock(builder, "ready");
  LoadInst* first = builder.CreateLoad(builder.getInt8Ty(), &guard);
  first->setAtomic(AtomicOrdering::Acquire);
  builder.CreateCondBr(builder.CreateICmpEQ(first, builder.getInt8(kInitialized)), ready, attempt);

  builder.SetInsertPoint(attempt);
  Value* outcome = builder.CreateAtomicCmpXchg(&guard, builder.getInt8(kUntouched), builder.getInt8(kClaimed), {},
                                               AtomicOrdering::Acquire, AtomicOrdering::Acquire);
  Value* found = builder.CreateExtractValue(outcome, 0);
  builder.CreateCondBr(builder.CreateICmpEQ(found, builder.getInt8(kClaimed)), attempt, settled);

  builder.SetInsertPoint(settled);
  builder.CreateRet(found);
  builder.SetInsertPoint(ready);
  builder.CreateRet(first);
  return claim;
}

}  // namespace

void markIfGuard(GlobalVariable& variable) {
  if (variable.getName().starts_with(kGuardPrefix)) {
    variable.addAttribute(kGuard);
  }
}

void guardStatics(Module& module) {
  for (GlobalVariable& guard : module.globals()) {
    if (!guard.hasAttribute(kGuard)) {
      continue;
    }
    const SmallVector<User*> accesses(guard.users());
    Function* claim = defineClaim(guard);
    for (User* access : accesses) {
      if (auto* test = dyn_cast<LoadInst>(access)) {
        replaceAndErase(test, Builder(test).CreateCall(claim));
      } else if (auto* release = dyn_cast<StoreInst>(access)) {
        release->setAtomic(AtomicOrdering::Release);
      }
    }
  }
}

}  // namespace weft::compiler
