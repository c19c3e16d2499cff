#include "compiler/kernel.h"

#include "compiler/prepare/retarget.h"

namespace weft::compiler {

using namespace llvm;

std::optional<uint64_t> Kernel::blockSize(unsigned axis) const {
  if (largestBlockSize(axis) == 1) {
    return 1;
  }
  if (!needs.mergesGroups && facts().localSize && (facts().hasUniformGroups || signature.needsUniformGroups)) {
    return (*facts().localSize)[axis];
  }
  return std::nullopt;
}

uint64_t Kernel::largestBlockSize(unsigned axis) const {
  if (needs.mergesGroups) {
    return std::min(needs.blockLimit[axis], facts().globalSize ? (*facts().globalSize)[axis] : UINT64_MAX);
  }
  return facts().localSize ? (*facts().localSize)[axis] : kMaxGroupSize;
}

Function* Kernel::newFunction(const Twine& name, ArrayRef<Type*> parameters) const {
  auto* type = FunctionType::get(Type::getVoidTy(module.getContext()), parameters, false);
  Function* function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  setTarget(*function, target);
  return function;
}

}  // namespace weft::compiler
