#include "compiler/simplify/embed_contents.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool isOnlyRead(const Value* parameter) {
  SetVector<const Value*> pointers;
  pointers.insert(parameter);
  for (const Value* pointer : growing(pointers)) {
    for (const Use& use : pointer->uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      const bool reads = isa<LoadInst>(user) || (isa<MemTransferInst>(user) && use.getOperandNo() == 1);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
      } else if (!reads || user->isVolatile() || user->isAtomic()) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

void embedContents(Kernel& kernel) {
  for (const auto& [index, facts] : enumerate(kernel.facts().arguments)) {
    llvm::Argument* parameter = kernel.input(Input::Parameters, index);
    Type* type = parameter->getType();
    if (facts.contents.empty() || (type->isPointerTy() && !isOnlyRead(parameter))) {
      continue;
    }
    Constant* bytes = ConstantDataArray::getString(kernel.module.getContext(), facts.contents, /*AddNull=*/false);
    if (type->isPointerTy()) {
      auto* variable =
          new GlobalVariable(kernel.module, bytes->getType(), /*isConstant=*/true, GlobalValue::InternalLinkage, bytes,
                             "weft.contents", nullptr, GlobalValue::NotThreadLocal, type->getPointerAddressSpace());
      variable->setAlignment(Align(kMaxAlignment));
      parameter->replaceAllUsesWith(variable);
    } else if (Constant* value = ConstantFoldLoadFromConst(bytes, type, kernel.module.getDataLayout())) {
      parameter->replaceAllUsesWith(value);
    }
  }
}

}  // namespace weft::compiler
