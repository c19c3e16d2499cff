#include "compiler/frontend/drop_empty_assembly.h"

#include <llvm/IR/InlineAsm.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// As its register would hold it. An output that no input is tied to is zero.
Value* passThrough(Builder& builder, Value* input, Type* type) {
  if (!input) {
    return Constant::getNullValue(type);
  }
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  Type* wider = layout.getTypeAllocSize(type) > layout.getTypeAllocSize(input->getType()) ? type : input->getType();
  Value* kept = newVariable(builder, wider);
  builder.CreateStore(input, kept, /*isVolatile=*/true);
  return builder.CreateLoad(type, kept, /*isVolatile=*/true);
}

void replace(CallInst& call, const InlineAsm& assembly) {
  Builder builder(&call);
  const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  DenseMap<int, Value*> operands;
  for (const auto& [index, constraint] : enumerate(constraints)) {
    if (constraint.hasArg()) {
      operands.try_emplace(int(index), call.getArgOperand(operands.size()));
    } else if (is_contained(constraint.Codes, "{memory}")) {
      builder.CreateFence(AtomicOrdering::AcquireRelease);
    }
  }
  auto* several = dyn_cast<StructType>(call.getType());
  Value* result = several ? Constant::getNullValue(several) : nullptr;
  unsigned count = 0;
  for (const InlineAsm::ConstraintInfo& constraint : constraints) {
    if (constraint.Type == InlineAsm::isOutput && !constraint.isIndirect) {
      Value* output = passThrough(builder, operands.lookup(constraint.MatchingInput),
                                  several ? several->getElementType(count) : call.getType());
      result = several ? builder.CreateInsertValue(result, output, count++) : output;
    }
  }
  if (result) {
    call.replaceAllUsesWith(result);
  }
  call.eraseFromParent();
}

}  // namespace

void dropEmptyAssembly(Function& function) {
  for (CallInst* call : collect<CallInst>(function)) {
    if (const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
        assembly && StringRef(assembly->getAsmString()).trim().empty()) {
      replace(*call, *assembly);
    }
  }
}

}  // namespace weft::compiler
