#include "compiler/schedule/separate_tails.h"

#include "compiler/analysis/critical_sections.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/regions/add_barriers.h"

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
  if (kernel.loopHeaders.empty() || !hasCollective(*kernel.body)) {
    return Changed::Nothing;
  }
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
  const CriticalSections locked(shapes.flow());
  for (const Loop* loop : shapes.flow().loops().getLoopsInPreorder()) {
    const BasicBlock* exit = loop->getUniqueExitBlock();
    if (exit && hasCollective(*loop) && !shapes.divergence().isPartial(exit) && !locked.contains(exit->front()) &&
        !(shapes.divergence().isDivergent(loop) && mayPassABarrierBy(shapes))) {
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
