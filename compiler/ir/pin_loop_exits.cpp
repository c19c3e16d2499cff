#include "compiler/ir/pin_loop_exits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

void pinLoopExits(Function& function) {
  SmallVector<CallInst*> votes = callsTo(function, Primitive::SubGroupBallot);
  votes.append(callsTo(function, Primitive::LaneBallot));
  if (votes.empty()) {
    return;
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SetVector<BasicBlock*> exits;
  for (const CallInst* vote : votes) {
    for (const Loop* loop = loops.getLoopFor(vote->getParent()); loop != nullptr; loop = loop->getParentLoop()) {
      SmallVector<BasicBlock*> blocks;
      loop->getLoopLatches(blocks);
      if (!all_of(blocks, [&](const BasicBlock* latch) { return dominators.dominates(vote->getParent(), latch); })) {
        blocks.clear();
        loop->getExitingBlocks(blocks);
        exits.insert_range(blocks);
      }
    }
  }
  for (BasicBlock* exit : exits) {
    // A block with a convergent call is never copied.
    Builder(exit->getTerminator()).CreateIntrinsic(Intrinsic::sideeffect, {})->setConvergent();
  }
}

}  // namespace weft::compiler
