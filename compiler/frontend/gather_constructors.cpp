#include "compiler/frontend/gather_constructors.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <map>

#include "compiler/language.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using ByPriority = std::multimap<uint64_t, Function*>;

ByPriority takeConstructors(Module& module) {
  ByPriority constructors;
  if (GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    for (const Use& entry : list->getInitializer()->operands()) {
      const auto& fields = *cast<Constant>(entry);
      constructors.emplace(cast<ConstantInt>(fields.getOperand(0))->getZExtValue(),
                           cast<Function>(fields.getOperand(1)));
    }
    list->eraseFromParent();
  }
  return constructors;
}

}  // namespace

void mendConstructorList(Module& module) {
  for (const auto& [priority, constructor] : takeConstructors(module)) {
    constructor->setComdat(nullptr);
    appendToGlobalCtors(module, constructor, priority);
  }
}

void gatherConstructors(Module& module) {
  const ByPriority constructors = takeConstructors(module);
  if (constructors.empty()) {
    return;
  }
  LLVMContext& context = module.getContext();
  Function* kernel =
      Function::Create(FunctionType::get(Type::getVoidTy(context), false), GlobalValue::ExternalLinkage, "", module);
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  IRBuilder<> builder(BasicBlock::Create(context, "", kernel));
  for (Function* constructor : make_second_range(constructors)) {
    // Clang makes a kernel of those in each source, under the name that this one is to have.
    constructor->setName("constructor");
    constructor->setCallingConv(CallingConv::SPIR_FUNC);
    builder.CreateCall(constructor)->setCallingConv(CallingConv::SPIR_FUNC);
  }
  builder.CreateRetVoid();
  kernel->setName(kConstructorKernel);
}

}  // namespace weft::compiler
