#include "compiler/prepare/plan_groups.h"

#include "compiler/prepare/realign_variables.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Far above what an executor would ask for, and small enough that positions fit 32 bits.
constexpr Size3 kLargestBlock = {1 << 24, 1 << 16, 1 << 16};

/// A narrower group than this fills too little of a vector to be run alone.
constexpr uint64_t kNarrowGroup = 8;

bool calls(const Kernel& kernel, Primitive primitive) {
  return any_of(callsTo(*kernel.body, primitive),
                [](const CallInst* call) { return isCollective(*call) || !call->use_empty(); });
}

void layOutLocalMemory(Kernel& kernel) {
  const DataLayout& layout = kernel.module.getDataLayout();
  uint64_t bytes = 0;
  for (GlobalVariable& variable : kernel.module.globals()) {
    if (variable.getAddressSpace() == kLocal) {
      const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
      // An array that starts on a cache line keeps its vectors from straddling two.
      const Align alignment = std::max(layout.getPreferredAlign(&variable), Align(size >= 256 ? 64 : 1));
      const uint64_t offset = alignTo(bytes, std::min(alignment, Align(kMaxAlignment)));
      kernel.localVariableOffsets[&variable] = offset;
      bytes = offset + size + realignmentBytes(alignment);
    }
  }
  kernel.needs.localBytes = alignTo(bytes, kMaxAlignment);
  if (calls(kernel, Primitive::SubGroupBallot) || calls(kernel, Primitive::SubGroupShuffle)) {
    kernel.needs.localBytesPerItem = kGroupScratchBytes + kSubGroupScratchBytes;
  } else if (calls(kernel, Primitive::GroupScratch)) {
    kernel.needs.localBytesPerItem = kGroupScratchBytes;
  }
}

bool worksAsAGroup(const Kernel& kernel) {
  return !kernel.localVariableOffsets.empty() || hasCollective(*kernel.body) ||
         any_of(kernel.signature.arguments,
                [](const Argument& each) { return each.kind == Argument::Kind::LocalPointer; });
}

bool shouldMergeGroups(const Kernel& kernel) {
  if (!kernel.isBlockForm() || !kernel.may(Optimisation::MergeGroups) || worksAsAGroup(kernel) ||
      kernel.facts().hasFewItems) {
    return false;
  }
  const LaunchFacts& facts = kernel.facts();
  if (calls(kernel, Primitive::LocalSize) && !facts.hasUniformGroups && !kernel.signature.needsUniformGroups) {
    return false;
  }
  // In a merged block these two cost a division.
  if (calls(kernel, Primitive::LocalId) || calls(kernel, Primitive::GroupId)) {
    return facts.localSize && volume(*facts.localSize) < kNarrowGroup;
  }
  return true;
}

}  // namespace

void planGroups(Kernel& kernel) {
  layOutLocalMemory(kernel);
  kernel.needs.mergesGroups = shouldMergeGroups(kernel);
  kernel.needs.blockLimit = kLargestBlock;
}

}  // namespace weft::compiler
