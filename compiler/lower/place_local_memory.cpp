#include "compiler/lower/place_local_memory.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/primitives.h"
#include "compiler/lower/realign_variables.h"

namespace weft::compiler {

using namespace llvm;

void layOutLocalMemory(Kernel& kernel) {
  const DataLayout& layout = kernel.module.getDataLayout();
  uint64_t bytes = 0;
  for (GlobalVariable& variable : kernel.module.globals()) {
    if (variable.getAddressSpace() == kLocal) {
      const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
      // An array that starts on a cache line keeps its vectors from straddling two.
      const Align alignment = std::max(layout.getPreferredAlign(&variable), Align(size >= 256 ? 64 : 1));
      const uint64_t offset = alignTo(bytes, std::min(alignment, Align(kMaxAlignment)));
      kernel.localLayout.offsets[&variable] = offset;
      bytes = offset + size + realignmentBytes(alignment);
    }
  }
  kernel.localLayout.bytes = alignTo(bytes, kMaxAlignment);
  if (uses(kernel.module, Primitive::SubGroupBallot) || uses(kernel.module, Primitive::SubGroupShuffle)) {
    kernel.localLayout.scratchBytesPerItem = kGroupScratchBytes + kSubGroupScratchBytes;
  } else if (uses(kernel.module, Primitive::GroupScratch)) {
    kernel.localLayout.scratchBytesPerItem = kGroupScratchBytes;
  }
}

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
      place(&variable, kernel.localLayout.offsets.at(&variable), variable.getAlign().valueOrOne());
    }
  }
  for (const auto& [index, argument] : enumerate(kernel.signature.arguments)) {
    if (argument.kind != Argument::Kind::LocalPointer) {
      continue;
    }
    llvm::Argument* parameter = kernel.input(Input::Parameters, index);

    if (!kernel.facts().arguments.empty() && kernel.facts().arguments[index].value) {
      place(parameter, *kernel.facts().arguments[index].value);
    }
  }
}

}  // namespace weft::compiler
