#include "compiler/regions/add_barriers.h"

#include "compiler/analysis/shapes.h"
#include "compiler/primitives.h"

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
         any_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, needsConvergence); });
}

/// Work-items that pass a barrier by would run on in their region, ahead of those that wait at it. This holds them
/// at the join, wherever something that needs them together can follow.
void reconvergeAtJoins(const Shapes& shapes) {
  const Flow& flow = shapes.flow();
  unsigned end = 0;
  for (const BasicBlock* block : flow.blocks()) {
    if (any_of(*block, needsConvergence)) {
      const Loop* loop = flow.loopOf(block);
      end = std::max(end, flow.position(loop ? loop->getOutermostLoop()->getLoopLatch() : block) + 1);
    }
  }
  std::optional<unsigned> lastWait;
  for (BasicBlock* block : flow.blocks().take_front(end)) {
    if (shapes.divergence().isJoin(block) && lastWait >= flow.firstPositionOnWayTo(block)) {
      Builder builder(block, block->getFirstInsertionPt());
      insertBarrier(builder);
    }
    if (shapes.divergence().isPartial(block) && any_of(*block, isCollective)) {
      lastWait = flow.position(block);
    }
  }
}

/// Whether what follows `exit` is better as a region of its own than as a rarely taken side of the loop's last.
bool isWorthSeparating(const BasicBlock* exit, const Shapes& shapes) {
  constexpr size_t kSmallTail = 16;
  if (shapes.divergence().isPartial(exit)) {
    return false;
  }
  size_t size = 0;
  for (const BasicBlock* block : shapes.flow().blocks().drop_front(shapes.flow().position(exit))) {
    size += std::distance(block->begin(), find_if(*block, isCollective));
    if (size > kSmallTail || any_of(*block, isCollective)) {
      break;
    }
  }
  return size > kSmallTail;
}

/// Each region holds a copy of all that it can reach, which after a row of conditional barriers would be quadratic.
void limitCopies(const Shapes& shapes) {
  constexpr size_t kMostCopies = 4;
  DenseMap<const BasicBlock*, SmallPtrSet<const BasicBlock*, kMostCopies>> regionsAtEnd;
  for (BasicBlock* block : shapes.flow().blocks()) {
    SmallPtrSet<const BasicBlock*, kMostCopies> regions;
    for (const BasicBlock* predecessor : predecessors(block)) {
      regions.insert_range(regionsAtEnd.lookup(predecessor));
    }
    if (regions.size() > kMostCopies && !shapes.divergence().isPartial(block)) {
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

void addBarriers(Kernel& kernel) {
  Function& body = *kernel.body;
  if (!hasCollective(body)) {
    return;
  }
  const Flow flow(body);
  const Shapes shapes(flow, Extent::wholeBlock());
  reconvergeAtJoins(shapes);
  limitCopies(shapes);
  for (const Loop* loop : innermostFirst(flow.loops())) {
    if (canOvertake(*loop, shapes) || wouldMixIterations(*loop, flow)) {
      Builder builder(loop->getLoopLatch()->getTerminator());
      insertBarrier(builder);
    }
    BasicBlock* exit = loop->getUniqueExitBlock();
    if (kernel.hasFullEffort() && exit && hasCollective(*loop) && isWorthSeparating(exit, shapes)) {
      Builder builder(exit, exit->getFirstInsertionPt());
      insertBarrier(builder);
    }
  }
}

}  // namespace weft::compiler
