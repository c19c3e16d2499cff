#include "compiler/schedule/separate_tails.h"

#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether what follows `exit` is better as a region of its own than as a rarely taken side of the loop's last.
bool isWorthSeparating(const BasicBlock* exit, const Shapes& shapes) {
  size_t size = 0;
  for (const BasicBlock* block : shapes.flow().blocks().drop_front(shapes.flow().position(exit))) {
    size += std::distance(block->begin(), find_if(*block, isCollective));
    if (size > tuning::kSmallTail || any_of(*block, isCollective)) {
      break;
    }
  }
  return size > tuning::kSmallTail;
}

}  // namespace

Changed chooseTails(Kernel& kernel, Analyses& analyses) {
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    const BasicBlock* exit = loop->getUniqueExitBlock();
    if (!exit || !hasCollective(*loop)) {
      continue;
    }
    if (const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
        !shapes.divergence().isPartial(exit)) {
      kernel.decide(*loop, &LoopSchedule::endsRegion, isWorthSeparating(exit, shapes));
    }
  }
  return Changed::Nothing;
}

Changed separateTails(Kernel& kernel, Analyses& analyses) {
  Changed changed = Changed::Nothing;
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    if (kernel.decided(*loop, &LoopSchedule::endsRegion) == true) {
      Builder builder(&*loop->getUniqueExitBlock()->getFirstInsertionPt());
      insertBarrier(builder);
      changed = Changed::Instructions;
    }
  }
  return changed;
}

}  // namespace weft::compiler
