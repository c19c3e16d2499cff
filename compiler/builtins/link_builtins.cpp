#include "compiler/builtins/link_builtins.h"

#include <llvm/IR/Operator.h>

#include "compiler/builtins/builtin_call.h"
#include "compiler/ir/canonicalise_nans.h"

namespace weft::compiler {
namespace {

using namespace llvm;

Expansion findExpansion(const Prototype& prototype) {
  if (!prototype.scope.empty()) {
    return {};
  }
  for (const auto find : {findInLibrary, findConversion, findMemoryAccess, findAtomic, findSelection, findPrintf,
                          findBlockAccess, findFailure, findPipe, findEnqueue}) {
    if (Expansion expansion = find(prototype)) {
      return expansion;
    }
  }
  return {};
}

void expandCalls(Function& declaration, const Prototype& prototype, Library& library) {
  const Expansion expand = findExpansion(prototype);
  if (!expand) {
    return;
  }
  for (User* user : make_early_inc_range(declaration.users())) {
    auto& call = *cast<CallInst>(user);
    IRBuilder<> builder(&call);
    Value* result = expand({prototype, call, builder, library});
    if (!call.getType()->isVoidTy()) {
      call.replaceAllUsesWith(result);
    }
    call.eraseFromParent();
  }
  declaration.eraseFromParent();
}

}  // namespace

Value* BuiltinCall::pointer(unsigned index) const {
  auto* cast = dyn_cast<AddrSpaceCastOperator>(argument(index));
  return cast ? cast->getPointerOperand() : argument(index);
}

AllocaInst* BuiltinCall::temporary(Type* type) const {
  BasicBlock& entry = instruction.getFunction()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

Value* BuiltinCall::computed(Value* result) const {
  const bool mayBeNan = result->getType()->isFPOrFPVectorTy() && caresAboutNans(instruction);
  return mayBeNan ? withCanonicalNan(builder, result) : result;
}

CallInst* BuiltinCall::callLibrary(std::string_view key, ArrayRef<Value*> arguments) const {
  Function& function = library.declare(key);
  CallInst* call = builder.CreateCall(&function, arguments);
  call->setCallingConv(function.getCallingConv());
  return call;
}

bool isBuiltin(const Function& declaration) { return bool(findExpansion(Prototype::of(declaration.getName()))); }

void linkBuiltins(Module& module) {
  std::vector<std::pair<Function*, Prototype>> declarations;
  for (Function& function : module) {
    defineCasts(function);
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty()) {
      declarations.emplace_back(&function, Prototype::of(function.getName()));
    }
  }
  Library library(module);
  for (const auto& [declaration, prototype] : declarations) {
    expandCalls(*declaration, prototype, library);
  }
  library.link();
  for (GlobalObject& object : module.global_objects()) {
    if (object.hasLinkOnceODRLinkage() && !object.hasComdat()) {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

}  // namespace weft::compiler
