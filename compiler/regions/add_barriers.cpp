#include "compiler/regions/add_barriers.h"

#include <llvm/Analysis/PostDominators.h>

#include "compiler/analysis/critical_sections.h"
#include "compiler/analysis/shapes.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether some work-items may go round `loop` again while others wait at a barrier in it.
bool canOvertake(const Loop& loop, const Shapes& shapes) {
  const Flow& flow = shapes.flow();
  const Divergence& divergence = shapes.divergence();
  bool isSomeWaiting = false;
  for (const BasicBlock* block : flow.blocks().slice(flow.position(loop.getHeader()), loop.getNumBlocks())) {
    if (isSomeWaiting && divergence.isJoin(block)) {
      return true;
    }
    const Loop* innermost = flow.loopOf(block);
    const bool isApart =
        divergence.isApart(block, loop.getHeader()) || (innermost != &loop && divergence.isPartial(block));
    isSomeWaiting = isSomeWaiting || (isApart && any_of(*block, isCollective));
  }
  return false;
}

/// A region that starts within `loop` and can go round it has other loops than the kernel has, and its lanes would mix
/// their iterations. That is not so if it starts at the latch.
bool wouldMixIterations(const Loop& loop, const Flow& flow) {
  const BasicBlock* latch = loop.getLoopLatch();
  const auto barriers =
      filter_to_vector(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, isCollective); });
  return any_of(barriers,
                [&](const BasicBlock* block) { return block->getSingleSuccessor() != latch || block->size() > 2; }) &&
         none_of(barriers, [&](const BasicBlock* block) { return flow.facts().dominators.dominates(block, latch); }) &&
         anyIn(loop, needsConvergence);
}

/// The start of `join`, or else the first place that all come to once they have released the lock that they hold there.
Instruction* findPlaceToWait(BasicBlock* join, const Flow& flow, const CriticalSections& locked) {
  Instruction* start = &*join->getFirstInsertionPt();
  Function& body = *join->getParent();
  if (!locked.contains(*start) || any_of(instructions(body), [&](const Instruction& each) {
        return needsConvergence(each) && locked.contains(each);
      })) {
    return start;
  }
  const PostDominatorTree later(body);
  for (const auto* node = later.getNode(join); node->getBlock(); node = node->getIDom()) {
    BasicBlock* block = node->getBlock();
    const auto place = std::find_if(block->getFirstInsertionPt(), block->end(),
                                    [&](const Instruction& each) { return !locked.contains(each); });
    if (flow.loopOf(block) == flow.loopOf(join) && place != block->end()) {
      return &*place;
    }
  }
  return start;
}

/// Under a lock work-items run one at a time, so nothing there is kept together.
void dropConvergesUnderLocks(const Flow& flow) {
  const CriticalSections locked(flow);
  for (CallInst* mark : callsTo(*flow.root().block->getParent(), Primitive::Converge)) {
    if (locked.contains(*mark)) {
      mark->eraseFromParent();
    }
  }
}

/// The position in flow order from which on nothing needs work-items together.
unsigned findEndOfConvergence(const Flow& flow) {
  unsigned end = 0;
  for (const BasicBlock* block : flow.blocks()) {
    if (any_of(*block, needsConvergence)) {
      const Loop* loop = flow.loopOf(block);
      end = std::max(end, flow.position(loop ? loop->getOutermostLoop()->getLoopLatch() : block) + 1);
    }
  }
  // Those that ran on would spin, perhaps for one that is held back.
  for (const Instruction* poll : findAwaitedPolls(flow)) {
    end = std::max(end, flow.position(flow.loopOf(poll->getParent())->getHeader()));
  }
  return end;
}

/// Work-items that pass a barrier by would run on in their region, ahead of those that wait at it. This holds them at
/// the latch, and at the join wherever something that needs them together can follow.
void reconverge(const Shapes& shapes, const CriticalSections& locked) {
  const Flow& flow = shapes.flow();
  const unsigned end = findEndOfConvergence(flow);
  std::optional<unsigned> lastWait;
  for (BasicBlock* block : flow.blocks()) {
    if (flow.position(block) < end && shapes.divergence().isJoin(block) &&
        lastWait >= flow.firstPositionOnWayTo(block)) {
      Builder builder(findPlaceToWait(block, flow, locked));
      insertBarrier(builder);
    }
    const Loop* loop = flow.loopOf(block);
    if (loop && loop->isLoopLatch(block) && (canOvertake(*loop, shapes) || wouldMixIterations(*loop, flow))) {
      Builder builder(block->getTerminator());
      insertBarrier(builder);
    }
    if (shapes.divergence().isPartial(block) && any_of(*block, holdsSomeBack)) {
      lastWait = flow.position(block);
    }
  }
}

/// Each region holds a copy of all that it can reach, which after a row of conditional barriers would be quadratic.
void limitCopies(const Shapes& shapes, const CriticalSections& locked) {
  const Flow& flow = shapes.flow();
  // What some do before they return early may have been merged with the kernel's end, and cannot wait for the others.
  unsigned end = flow.blocks().size();
  if (mayPassABarrierBy(shapes)) {
    end = flow.position(*find_if(reverse(flow.blocks()), hasGroupBarrier));
  }
  DenseMap<const BasicBlock*, SmallPtrSet<const BasicBlock*, tuning::kMostRegionsPerBlock>> regionsAtEnd;
  for (BasicBlock* block : flow.blocks().take_front(end)) {
    SmallPtrSet<const BasicBlock*, tuning::kMostRegionsPerBlock> regions;
    for (const BasicBlock* predecessor : predecessors(block)) {
      regions.insert_range(regionsAtEnd.lookup(predecessor));
    }
    // Those that start in a loop come round to its exits, unless every iteration has a barrier on the way.
    const BasicBlock* exiting = block->getSinglePredecessor();
    if (const Loop* left = exiting ? flow.loopOf(exiting) : nullptr;
        left && !left->contains(block) &&
        any_of(regions, [&](const BasicBlock* start) { return !left->contains(start); })) {
      regions.insert_range(
          make_filter_range(left->blocks(), [](const BasicBlock* each) { return any_of(*each, isCollective); }));
    }
    if (regions.size() > tuning::kMostRegionsPerBlock && !locked.contains(block->front())) {
      Builder builder(block, block->getFirstInsertionPt());
      insertBarrier(builder);
    }
    if (block->isEntryBlock() || any_of(*block, isCollective)) {
      regions = {block};
    }
    regionsAtEnd[block] = std::move(regions);
  }
}

}  // namespace

bool mayPassABarrierBy(const Shapes& shapes) {
  return any_of(shapes.flow().blocks(), [&](const BasicBlock* block) {
    return shapes.divergence().isPartial(block) && hasGroupBarrier(block);
  });
}

Changed addBarriers(Kernel& kernel, Analyses& analyses) {
  if (!hasCollective(*kernel.body)) {
    return Changed::Nothing;
  }
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
  dropConvergesUnderLocks(shapes.flow());
  const CriticalSections locked(shapes.flow());
  // This may add barriers that only some work-items reach, so it comes first.
  limitCopies(shapes, locked);
  reconverge(shapes, locked);
  return Changed::Instructions;
}

}  // namespace weft::compiler
