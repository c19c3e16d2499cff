#include "compiler/entry/vectorize_within.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/analysis/drift.h"
#include "compiler/analysis/loop_facts.h"
#include "compiler/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// LLVM's vectorizers take too long over more instructions.
constexpr size_t kLargestRegion = 4000;

constexpr uint64_t kWidestStride = 64;

bool walksAlongMemory(const Loop& loop) {
  Drift iterations = Drift::overIterations(loop);
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    return all_of(*block, [&](const Instruction& each) {
      const Value* pointer = getLoadStorePointerOperand(&each);
      const Step step = pointer ? iterations.of(pointer) : Step::uniform();
      return step.holdsInLow32Bits() && AbsoluteValue(*step.stride) <= kWidestStride;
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

void vectorizeWithin(const Kernel& kernel, Function& region) {
  if (kernel.mayTune(Optimisation::WithinItem) && region.getInstructionCount() <= kLargestRegion) {
    chooseLoops(region);
    kernel.simplifier.runVectorizers(region);
  }
}

}  // namespace weft::compiler
