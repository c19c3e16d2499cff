#include "compiler/kernel.h"

#include "compiler/prepare/retarget.h"

namespace weft::compiler {

using namespace llvm;

bool Kernel::isDistinctObject(const Value* object) const {
  const auto* parameter = dyn_cast<llvm::Argument>(object);
  if (!parameter || parameter->getArgNo() < indexOf(Input::Parameters)) {
    return isa<AllocaInst, GlobalVariable>(object);
  }
  const unsigned index = parameter->getArgNo() - indexOf(Input::Parameters);
  const Argument& argument = signature.arguments[index];
  const bool isDistinct = argument.isRestrict || (!facts().arguments.empty() && facts().arguments[index].isDistinct);
  return argument.kind == Argument::Kind::LocalPointer ||
         (argument.kind == Argument::Kind::GlobalPointer && isDistinct);
}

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
