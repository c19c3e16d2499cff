#include "compiler/regions/isolate_barriers.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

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

void addLatchBarriers(Function& body) {
  const Flow flow(body);
  const Shapes shapes(flow, Extent::wholeBlock());
  for (const Loop* loop : innermostFirst(flow.loops())) {
    if (canOvertake(*loop, shapes)) {
      Builder builder(loop->getLoopLatch()->getTerminator());
      insertBarrier(builder);
    }
  }
}

}  // namespace

DenseSet<BasicBlock*> isolateBarriers(Kernel& kernel) {
  DenseSet<BasicBlock*> resumptions;
  if (none_of(instructions(*kernel.body), isCollective)) {
    return resumptions;
  }
  addLatchBarriers(*kernel.body);
  for (CallInst* call : collect<CallInst>(*kernel.body)) {
    if (!isCollective(*call)) {
      continue;
    }
    // Two barriers in a row are one.
    if (call->getPrevNode() || !resumptions.contains(call->getParent())) {
      resumptions.insert(call->getParent()->splitBasicBlock(call, "resume"));
    }
    call->eraseFromParent();
  }
  return resumptions;
}

}  // namespace weft::compiler
