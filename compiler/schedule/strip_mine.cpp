#include "compiler/schedule/strip_mine.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/iteration_strides.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/regions/add_barriers.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool walksAcrossRows(const Instruction& access, const Shapes& shapes, IterationStrides& iterations) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  if (!pointer || pointer->getType()->getPointerAddressSpace() != kGlobal) {
    return false;
  }
  const Pattern pattern = patternOf(access, shapes);
  const bool isAdjacent = pattern != Pattern::Uniform && pattern != Pattern::Scattered &&
                          AbsoluteValue(*shapes.of(pointer).lanes.amount) < tuning::kFarBytes / 4;
  return isAdjacent && AbsoluteValue(iterations.of(pointer).amount.value_or(tuning::kFarBytes)) >= tuning::kFarBytes;
}

/// Whether the loop around a short `loop` reads the same few rows again, which then stay in the cache as they are.
bool rereadsFewRows(const Instruction& access, const Loop& loop, const Flow& flow) {
  return loop.getParentLoop() && flow.mostTrips(&loop).value_or(UINT_MAX) <= tuning::kFewRows &&
         IterationStrides::ofLoop(*loop.getParentLoop()).of(getLoadStorePointerOperand(&access)).amount == 0;
}

/// Work-items that wait in such a loop may be in different rounds of it, so its induction variables would be kept for
/// each.
bool liesInDivergentLoop(const Loop& loop, const Shapes& shapes) {
  const Loop* outer = loop.getParentLoop();
  return outer && (shapes.divergence().isDivergent(outer) || liesInDivergentLoop(*outer, shapes));
}

/// Such a loop ends where its local array does, so all that it touches stays in the cache.
bool fillsLocalMemory(const Loop& loop, IterationStrides& iterations) {
  return anyIn(loop, [&](const Instruction& each) {
    return isa<StoreInst>(each) && getLoadStoreAddressSpace(&each) == kLocal &&
           iterations.of(getLoadStorePointerOperand(&each)).amount.value_or(0) != 0;
  });
}

bool gathersGlobalMemory(const Loop& loop, const Shapes& shapes) {
  return anyIn(loop, [&](const Instruction& each) {
    return isa<LoadInst>(each) && getLoadStoreAddressSpace(&each) == kGlobal &&
           patternOf(each, shapes) == Pattern::Scattered;
  });
}

/// The iterations to run between barriers, or 0 if `loop` is better left alone.
unsigned findBestStrip(const Loop& loop, const Shapes& shapes) {
  IterationStrides iterations = IterationStrides::ofLoop(loop);
  if (liesInDivergentLoop(loop, shapes) || fillsLocalMemory(loop, iterations)) {
    return 0;
  }
  const unsigned streaming = gathersGlobalMemory(loop, shapes) ? tuning::kGatheringStrip : tuning::kStreamingStrip;
  unsigned strip = 0;
  // An iteration that holds a long loop of its own, as over one row of a sparse matrix, is worth a barrier.
  const bool isHeavy = any_of(
      loop, [&](const Loop* inner) { return shapes.divergence().isDivergent(inner) && !shapes.flow().isShort(inner); });
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& access : *block) {
      if (walksAcrossRows(access, shapes, iterations) && !rereadsFewRows(access, loop, shapes.flow())) {
        const bool isShared =
            shapes.extent().hasRows && shapes.of(getLoadStorePointerOperand(&access)).rows.isUniform();
        strip = std::max(strip, isHeavy ? 1 : isShared ? tuning::kSharedStrip : streaming);
      }
    }
  }
  return shapes.flow().mostTrips(&loop).value_or(UINT_MAX) > 2 * strip ? strip : 0;
}

void addBarrierEvery(unsigned strip, const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* preheader = loop.getLoopPreheader();
  BasicBlock* backEdge = SplitBlockPredecessors(header, {loop.getLoopLatch()}, ".strip");
  Builder builder(header, header->begin());
  PHINode* count = builder.CreatePHI(builder.getInt32Ty(), 2, "strip");

  builder.SetInsertPoint(backEdge->getTerminator());
  Value* next = builder.CreateAdd(count, builder.getInt32(1));
  Instruction* pause =
      SplitBlockAndInsertIfThen(builder.CreateICmpEQ(next, builder.getInt32(strip)), backEdge->getTerminator(), false);
  builder.SetInsertPoint(pause);
  insertBarrier(builder);

  BasicBlock* latch = pause->getSuccessor(0);
  builder.SetInsertPoint(latch, latch->begin());
  PHINode* carried = builder.CreatePHI(builder.getInt32Ty(), 2);
  carried->addIncoming(next, backEdge);
  carried->addIncoming(builder.getInt32(0), pause->getParent());
  count->addIncoming(builder.getInt32(0), preheader);
  count->addIncoming(carried, latch);
}

}  // namespace

Changed chooseStrips(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  // Private arrays would have to last for a whole tile.
  if (kernel.loopHeaders.empty() || !collect<AllocaInst>(body).empty() || waitsForOthers(analyses.flow(body)) ||
      mayPassABarrierBy(analyses.shapes(body, Extent::wholeTile()))) {
    return Changed::Nothing;
  }
  const Shapes& shapes = analyses.shapes(body, Extent::withRows(kernel));
  const bool hasRuns = kernel.largestTileSize(kernel.axes().lanes) >= tuning::kFarBytes / 4;
  SmallVector<const Loop*> chosen;
  unsigned longest = 0;
  for (const Loop* loop : innermostFirst(shapes.flow().loops())) {
    if (hasCollective(*loop) || chosen.size() == tuning::kMostLoopsInStrips) {
      continue;
    }
    const bool holdsOne = any_of(chosen, [&](const Loop* inner) { return loop->contains(inner); });
    kernel.decide(*loop, &LoopSchedule::strip, hasRuns && !holdsOne ? findBestStrip(*loop, shapes) : 0);
    if (const unsigned strip = kernel.decided(*loop, &LoopSchedule::strip).value_or(0)) {
      chosen.push_back(loop);
      longest = std::max(longest, strip);
    }
  }
  if (!chosen.empty() && kernel.mergesGroups()) {
    kernel.schedule.tile =
        kernel.given().tile.value_or(longest >= tuning::kSharedStrip ? tuning::kSharedTile : tuning::kStreamingTile);
  }
  return Changed::Nothing;
}

Changed stripMine(Kernel& kernel, Analyses& analyses) {
  Changed changed = Changed::Nothing;
  for (const Loop* loop : innermostFirst(analyses.flow(*kernel.body).loops())) {
    if (const unsigned strip = kernel.decided(*loop, &LoopSchedule::strip).value_or(0)) {
      addBarrierEvery(strip, *loop);
      changed = Changed::ControlFlow;
    }
  }
  return changed;
}

}  // namespace weft::compiler
