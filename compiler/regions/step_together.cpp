#include "compiler/regions/step_together.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/drift.h"
#include "compiler/analysis/waiting.h"
#include "compiler/debug/source_lines.h"
#include "compiler/primitives.h"
#include "compiler/regions/normalise_flow.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// From this distance on, a prefetcher no longer follows and each iteration needs a cache line of its own.
constexpr uint64_t kFarBytes = 256;

/// Each barrier costs a load and a store of all that the loop carries, which tells most where rows share their loads
/// and the loop is quick.
constexpr unsigned kSharedStrip = 32;

/// The arrays that hold a block's values between strips should stay in the nearer caches.
constexpr uint64_t kLongestRow = 4096;
constexpr Size3 kSharedBlock = {256, 32, 1};

bool walksAcrossRows(const Instruction& access, const Shapes& shapes, Drift& iterations) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  if (!pointer || pointer->getType()->getPointerAddressSpace() != kGlobal) {
    return false;
  }
  const Pattern pattern = patternOf(access, shapes);
  const bool isAdjacent = pattern != Pattern::Uniform && pattern != Pattern::Scattered &&
                          AbsoluteValue(*shapes.of(pointer).lanes.stride) < kFarBytes / 4;
  return isAdjacent && AbsoluteValue(iterations.of(pointer).stride.value_or(kFarBytes)) >= kFarBytes;
}

/// Whether the loop around a short `loop` reads the same few rows again, which then stay in the cache as they are.
bool rereadsFewRows(const Instruction& access, const Loop& loop, const Flow& flow) {
  constexpr unsigned kFewRows = 64;
  return loop.getParentLoop() && flow.mostTrips(&loop).value_or(UINT_MAX) <= kFewRows &&
         Drift::overIterations(*loop.getParentLoop()).of(getLoadStorePointerOperand(&access)).stride == 0;
}

/// Work-items that wait in such a loop may be in different rounds of it, so its counters would be kept for each.
bool liesInDivergentLoop(const Loop& loop, const Shapes& shapes) {
  const Loop* outer = loop.getParentLoop();
  return outer && (shapes.divergence().isDivergent(outer) || liesInDivergentLoop(*outer, shapes));
}

/// The iterations to run between barriers, or 0 if `loop` is better left alone.
unsigned chooseStrip(const Loop& loop, const Shapes& shapes) {
  if (liesInDivergentLoop(loop, shapes)) {
    return 0;
  }
  Drift iterations = Drift::overIterations(loop);
  unsigned strip = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& access : *block) {
      if (walksAcrossRows(access, shapes, iterations) && !rereadsFewRows(access, loop, shapes.flow())) {
        const bool isShared =
            shapes.extent().hasRows && shapes.of(getLoadStorePointerOperand(&access)).rows.isUniform();
        strip = std::max(strip, isShared ? kSharedStrip : kStreamingStrip);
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

/// Work-items that return instead of reaching a barrier must have returned before the others go on, and so cannot be
/// made to wait in a loop.
bool mayPassABarrierBy(const Flow& flow) {
  const Shapes shapes(flow, Extent::wholeBlock());
  return any_of(flow.blocks(), [&](const BasicBlock* block) {
    return shapes.divergence().isPartial(block) && any_of(*block, isCollective);
  });
}

void limitMergedBlock(Kernel& kernel, bool rowsShare) {
  const Size3 limit = rowsShare ? kSharedBlock : Size3{kLongestRow, 1, 1};
  kernel.needs.blockLimit[kernel.axes.lanes] = limit[0];
  kernel.needs.blockLimit[kernel.axes.rows] = limit[1];
  kernel.needs.blockLimit[kernel.axes.planes] = limit[2];
}

}  // namespace

void stepTogether(Kernel& kernel) {
  if (!kernel.mayTune(Optimisation::LockStep) || !collect<AllocaInst>(*kernel.body).empty() ||
      kernel.largestBlockSize(kernel.axes.lanes) < kFarBytes / 4) {
    return;
  }
  const Flow flow(*kernel.body);
  if (waitsForOthers(flow) || mayPassABarrierBy(flow)) {
    return;
  }
  const Shapes shapes(flow, Extent::withRows(kernel));
  SmallVector<std::pair<const Loop*, unsigned>> strips;
  for (const Loop* loop : innermostFirst(flow.loops())) {
    const bool holdsOne = any_of(strips, [&](const auto& inner) { return loop->contains(inner.first); });
    if (const unsigned strip = holdsOne || hasCollective(*loop) ? 0 : chooseStrip(*loop, shapes)) {
      strips.emplace_back(loop, strip);
    }
  }
  if (strips.empty()) {
    return;
  }
  for (const auto& [loop, strip] : strips) {
    if (kernel.explanation) {
      const std::string place = describePlace(*loop->getLoopLatch()->getTerminator());
      *kernel.explanation += "  the group steps together through " +
                             (place.empty() ? "a loop" : "the loop at " + place) + ", " + std::to_string(strip) +
                             " iterations at a time\n";
    }
    addBarrierEvery(strip, *loop);
  }
  limitMergedBlock(kernel, any_of(strips, [](const auto& each) { return each.second == kSharedStrip; }));
  normaliseFlow(kernel, *kernel.body);
}

}  // namespace weft::compiler
