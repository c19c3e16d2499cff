#include "compiler/analysis/waiting.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/tags.h"

namespace weft::compiler {

using namespace llvm;

const Value* addressReadBy(const Instruction& instruction) {
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
    return copy->getRawSource();
  }
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

const Value* addressWrittenBy(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    return store->getPointerOperand();
  }
  return isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

bool isShared(const Value* address) { return address && !is_contained({kPrivate, kConstant}, addressSpaceOf(address)); }

bool isPoll(const Instruction& instruction) {
  if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
    return fence->getSyncScopeID() != SyncScope::SingleThread;
  }
  return addressReadBy(instruction) && (isa<MemTransferInst>(instruction) || !instruction.use_empty()) &&
         (instruction.isAtomic() || instruction.isVolatile()) && addressSpaceOf(addressReadBy(instruction)) != kPrivate;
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
