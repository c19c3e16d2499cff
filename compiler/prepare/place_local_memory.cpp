#include "compiler/prepare/place_local_memory.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/prepare/realign_variables.h"

namespace weft::compiler {

using namespace llvm;

void placeLocalMemory(Kernel& kernel) {
  auto place = [&](Value* object, uint64_t offset, Align alignment = {}) {
    BasicBlock& entry = kernel.body->getEntryBlock();
    Builder builder(&entry, entry.begin());
    Value* storage = builder.CreateInBoundsPtrAdd(kernel.input(Input::LocalArena), builder.getInt64(offset));
    object->replaceUsesWithIf(realign(builder, storage, alignment),
                              [](const Use& use) { return isa<Instruction>(use.getUser()); });
  };
  for (GlobalVariable& variable : kernel.module.globals()) {
    if (variable.getAddressSpace() == kLocal) {
      convertUsersOfConstantsToInstructions(&variable);
      place(&variable, kernel.localVariableOffsets.at(&variable), variable.getAlign().valueOrOne());
    }
  }
  for (const auto& [index, argument] : enumerate(kernel.signature.arguments)) {
    if (argument.kind != Argument::Kind::LocalPointer) {
      continue;
    }
    llvm::Argument* parameter = kernel.input(Input::Parameters, index);
    parameter->addAttr(Attribute::get(parameter->getContext(), kBounded));
    if (!kernel.facts().arguments.empty() && kernel.facts().arguments[index].value) {
      place(parameter, *kernel.facts().arguments[index].value);
    }
  }
}

}  // namespace weft::compiler
