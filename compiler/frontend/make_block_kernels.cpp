#include "compiler/frontend/make_block_kernels.h"

#include "compiler/builtins/prototype.h"
#include "compiler/error.h"
#include "compiler/ir/basics.h"
#include "compiler/language.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool takesBlock(const Function& builtin) {
  if (!builtin.isDeclaration() || !builtin.getName().contains("_kernel_")) {
    return false;
  }
  const std::string name = Prototype::of(builtin.getName()).name;
  return name.starts_with("__enqueue_kernel_") || name.starts_with("__get_kernel_");
}

bool hasFormOfBlock(const Function& block) {
  const ArrayRef<Type*> parameters = block.getFunctionType()->params();
  return !parameters.empty() && parameters.front()->isPointerTy() && all_of(parameters.drop_front(), [](Type* type) {
    return type == PointerType::get(type->getContext(), kLocal);
  });
}

void makeKernel(Function& block, size_t number) {
  if (!hasFormOfBlock(block)) {
    throw Error(Error::Cause::Program, "error: '" + block.getName().str() +
                                           "' is enqueued, so it must take a pointer and then only local pointers\n");
  }
  block.setCallingConv(CallingConv::SPIR_FUNC);
  Builder builder(block.getContext());
  SmallVector<Type*> parameters(block.getFunctionType()->params());
  // Nothing changes the copy of the literal.
  parameters.front() = builder.getPtrTy(kConstant);
  Function* kernel =
      Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false), GlobalValue::ExternalLinkage,
                       Twine(kBlockKernelPrefix) + Twine(number), block.getParent());
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  builder.SetInsertPoint(BasicBlock::Create(block.getContext(), "", kernel));
  SmallVector<Value*> arguments(make_pointer_range(kernel->args()));
  arguments.front() = builder.CreateAddrSpaceCast(arguments.front(), block.getArg(0)->getType());
  builder.CreateCall(&block, arguments)->setCallingConv(CallingConv::SPIR_FUNC);
  builder.CreateRetVoid();
}

}  // namespace

void makeBlockKernels(Module& module) {
  DenseMap<Function*, size_t> numbers;
  for (Function& builtin : make_filter_range(module, takesBlock)) {
    for (User* call : builtin.users()) {
      for (Use& argument : call->operands()) {
        auto* block = dyn_cast<Function>(argument->stripPointerCasts());
        if (!block || block == &builtin || !isa<CallInst>(call)) {
          continue;
        }
        const auto [known, isNew] = numbers.try_emplace(block, numbers.size());
        if (isNew) {
          makeKernel(*block, known->second);
        }
        argument = ConstantExpr::getIntToPtr(Builder(module.getContext()).getInt64(known->second), argument->getType());
      }
    }
  }
}

}  // namespace weft::compiler
