#include "compiler/entry/vectorize_within.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/analysis/iteration_strides.h"
#include "compiler/analysis/loop_facts.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool walksAlongMemory(const Loop& loop) {
  IterationStrides iterations = IterationStrides::ofLoop(loop);
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    return all_of(*block, [&](const Instruction& each) {
      const Value* pointer = getLoadStorePointerOperand(&each);
      const Stride stride = pointer ? iterations.of(pointer) : Stride::uniform();
      return stride.holdsInLow32Bits() && AbsoluteValue(*stride.amount) <= tuning::kWidestStrideWithin;
    });
  });
}

/// LLVM thinks too well of gathers, and would take a hint in the source as leave to reorder a sum.
void chooseLoops(Function& region) {
  const LoopFacts facts(region);
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    loop->setLoopID(nullptr);
    if (loop->isInnermost() && !walksAlongMemory(*loop)) {
      addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
    }
  }
}

}  // namespace

void vectorizeWithin(Kernel& kernel) {
  for (const Region& region : kernel.regions.list) {
    if (!region.function->use_empty() && region.function->getInstructionCount() <= tuning::kLargestRegionWithin) {
      chooseLoops(*region.function);
      kernel.simplifier.runVectorizers(*region.function);
    }
  }
}

}  // namespace weft::compiler
