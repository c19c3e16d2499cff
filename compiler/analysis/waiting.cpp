#include "compiler/analysis/waiting.h"

#include "compiler/ir/tags.h"

namespace weft::compiler {

using namespace llvm;

bool isPoll(const Instruction& instruction) {
  if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
    return fence->getSyncScopeID() != SyncScope::SingleThread;
  }
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) && !instruction.use_empty() &&
         (instruction.isAtomic() || instruction.isVolatile()) && addressSpaceOf(instruction.getOperand(0)) != kPrivate;
}

bool mayBeAwaited(const Instruction& instruction) {
  return isPoll(instruction) && !instruction.hasMetadata(kNotAwaited);
}

SmallVector<Instruction*> findAwaitedPolls(const Flow& flow) {
  SmallVector<Instruction*> polls;
  for (BasicBlock* block : flow.blocks()) {
    if (flow.loopOf(block)) {
      append_range(polls, make_pointer_range(make_filter_range(*block, mayBeAwaited)));
    }
  }
  return polls;
}

}  // namespace weft::compiler
