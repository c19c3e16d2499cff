#include "compiler/frontend/make_block_kernels.h"

#include "compiler/builtins/prototype.h"
#include "compiler/error.h"
#include "compiler/ir/basics.h"
#include "compiler/language.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kUniformGroups = "uniform-work-group-size";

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
  if (block.hasFnAttribute(kUniformGroups)) {
    kernel->addFnAttr(block.getFnAttribute(kUniformGroups));
  }
  builder.SetInsertPoint(BasicBlock::Create(block.getContext(), "", kernel));
  SmallVector<Value*> arguments(make_pointer_range(kernel->args()));
  arguments.front() = builder.CreateAddrSpaceCast(arguments.front(), block.getArg(0)->getType());
  builder.CreateCall(&block, arguments)->setCallingConv(CallingConv::SPIR_FUNC);
  builder.CreateRetVoid();
}

/// The arguments of built-ins that are the functions of blocks.
SmallVector<Use*> usesOfBlocks(Module& module) {
  SmallVector<Use*> uses;
  for (Function& builtin : make_filter_range(module, takesBlock)) {
    for (User* call : builtin.users()) {
      for (Use& argument : call->operands()) {
        const Value* given = argument->stripPointerCasts();
        if (isa<CallInst>(call) && isa<Function>(given) && given != &builtin) {
          uses.push_back(&argument);
        }
      }
    }
  }
  return uses;
}

}  // namespace

void settleBlocks(Module& module, bool needsUniformGroups) {
  for (Use* use : usesOfBlocks(module)) {
    if (auto* block = cast<Function>(use->get()->stripPointerCasts()); !block->isDeclaration()) {
      block->setLinkage(GlobalValue::InternalLinkage);
      block->addFnAttr(kUniformGroups, needsUniformGroups ? "true" : "false");
    }
  }
}

void makeBlockKernels(Module& module) {
  DenseMap<Function*, size_t> numbers;
  for (Use* use : usesOfBlocks(module)) {
    auto* block = cast<Function>(use->get()->stripPointerCasts());
    const auto [known, isNew] = numbers.try_emplace(block, numbers.size());
    if (isNew) {
      makeKernel(*block, known->second);
    }
    *use = ConstantExpr::getIntToPtr(Builder(module.getContext()).getInt64(known->second), use->get()->getType());
  }
}

}  // namespace weft::compiler
