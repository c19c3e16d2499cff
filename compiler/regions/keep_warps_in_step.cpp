#include "compiler/regions/keep_warps_in_step.h"

#include "compiler/analysis/waiting.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isWarpAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile() && !instruction.isAtomic() &&
         getLoadStoreAddressSpace(&instruction) == kLocal;
}

bool warpsLieInRows(const Kernel& kernel) {
  const std::optional<uint64_t> row = kernel.blockSize(0);
  return (row && *row % kWarp == 0) || none_of(seq(1U, 3U), [&](unsigned axis) {
           return kernel.largestBlockSize(axis) > 1 && usesIdAlong(*kernel.body, axis);
         });
}

void waitAroundAccesses(BasicBlock& block) {
  bool hasWaited = false;
  for (Instruction& instruction : make_early_inc_range(block)) {
    if (!isWarpAccess(instruction)) {
      hasWaited = isCollective(instruction) || (hasWaited && !instruction.mayWriteToMemory());
      continue;
    }
    // Unlike the group's barrier, a sub-group's may be reached by only some work-items.
    Builder builder(&instruction);
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store || !hasWaited) {
      insertBarrier(builder, Primitive::SubGroupBarrier);
    }
    if (store) {
      store->setVolatile(false);
      builder.SetInsertPoint(store->getNextNode());
      insertBarrier(builder, Primitive::SubGroupBarrier);
    } else {
      cast<LoadInst>(instruction).setVolatile(false);
    }
    hasWaited = true;
  }
}

}  // namespace

bool isWarpSynchronous(const Function& function) { return any_of(instructions(function), isWarpAccess); }

bool keepWarpsInStep(Kernel& kernel) {
  Function& body = *kernel.body;
  if (!kernel.isBlockForm() || !isWarpSynchronous(body) || warpsLieInRows(kernel) || waitsForOthers(Flow(body))) {
    return false;
  }
  for_each(body, waitAroundAccesses);
  return true;
}

}  // namespace weft::compiler
