#include "compiler/lower/keep_warps_in_step.h"

#include "compiler/analysis/critical_sections.h"
#include "compiler/analysis/obstacles.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isPlainVolatile(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile() && !instruction.isAtomic();
}

bool warpsLieInRows(const Kernel& kernel) {
  const std::optional<uint64_t> row = kernel.tileSize(0);
  return (row && *row % kWarp == 0) || none_of(seq(1U, 3U), [&](unsigned axis) {
           return kernel.largestTileSize(axis) > 1 && usesIdAlong(*kernel.body, axis);
         });
}

/// A barrier in a loop may call for another at its latch.
bool isLatchLocked(const Loop* loop, const CriticalSections& locked) {
  return loop &&
         (locked.contains(*loop->getLoopLatch()->getTerminator()) || isLatchLocked(loop->getParentLoop(), locked));
}

void waitAroundAccesses(BasicBlock& block, const Loop* loop, const CriticalSections& locked) {
  bool hasWaited = false;
  for (Instruction& instruction : make_early_inc_range(block)) {
    if (primitiveOf(&instruction) == Primitive::Converge) {
      instruction.eraseFromParent();
      continue;
    }
    if (!isWarpAccess(instruction) || locked.contains(instruction) || mayBeAwaited(instruction) ||
        isLatchLocked(loop, locked)) {
      hasWaited = isCollective(instruction) || (hasWaited && !instruction.mayWriteToMemory());
      continue;
    }
    Builder builder(&instruction);
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store || !hasWaited) {
      insertBarrier(builder);
    }
    if (store) {
      store->setVolatile(false);
      builder.SetInsertPoint(store->getNextNode());
      insertBarrier(builder);
    } else {
      cast<LoadInst>(instruction).setVolatile(false);
    }
    hasWaited = true;
  }
}

}  // namespace

void pinWarpAccesses(Function& function) {
  for (BasicBlock& block : function) {
    // What a generic pointer points to may be known only once the function is inlined.
    const auto access = find_if(block, [](const Instruction& each) {
      return isPlainVolatile(each) &&
             is_contained({kLocal, kGeneric}, addressSpaceOf(getLoadStorePointerOperand(&each)));
    });
    if (access != block.end() && none_of(block, needsConvergence)) {
      Builder builder(&*access);
      insertConverge(builder);
    }
  }
}

bool isWarpAccess(const Instruction& instruction) {
  return isPlainVolatile(instruction) && addressSpaceOf(getLoadStorePointerOperand(&instruction)) == kLocal;
}

bool isWarpSynchronous(const Function& function) { return any_of(instructions(function), isWarpAccess); }

Changed keepWarpsInStep(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  if (!isWarpSynchronous(body)) {
    return Changed::Nothing;
  }
  const bool fitsLanes =
      kernel.isVectorized() && warpsLieInRows(kernel) && !findObstacle(analyses.shapes(body, Extent::wholeTile()));
  if (fitsLanes) {
    return Changed::Nothing;
  }
  const CriticalSections locked(analyses.flow(body));
  for (BasicBlock& block : body) {
    waitAroundAccesses(block, analyses.flow(body).loopOf(&block), locked);
  }
  return Changed::Instructions;
}

}  // namespace weft::compiler
