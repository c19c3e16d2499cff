#include "compiler/schedule/choose_axes.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/lower/keep_sub_groups_in_lanes.h"
#include "compiler/lower/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The time of the body's accesses for one work-item, with lanes along `axis`.
double costAlong(const Kernel& kernel, Analyses& analyses, unsigned axis) {
  const unsigned lanes = kernel.target.vectorBits / 32;
  const Shapes& shapes = analyses.shapes(
      *kernel.body, {.axes = {axis, (axis + 1) % 3, (axis + 2) % 3}, .span = lanes, .guessing = Guessing::Ranges});
  const Flow& flow = shapes.flow();
  double cost = 0;
  for (const BasicBlock* block : flow.blocks()) {
    for (const Instruction& instruction : *block) {
      cost += frequencyOf(block, flow) * costOf(instruction, shapes, lanes, kernel.target).operations;
    }
  }
  return cost / std::min<uint64_t>(std::min(lanes, tuning::kEnoughLanes), kernel.largestTileSize(axis));
}

Axes findCheapest(const Kernel& kernel, Analyses& analyses) {
  Axes axes;
  // Without the sizes, any axis but x may turn out to have a single work-item.
  const bool knowsSizes =
      kernel.mergesGroups() ? kernel.facts().globalSize.has_value() : kernel.facts().localSize.has_value();
  if (!knowsSizes || !(usesIdAlong(*kernel.body, 1) || usesIdAlong(*kernel.body, 2))) {
    return axes;
  }
  double lowest = costAlong(kernel, analyses, 0) * tuning::kOtherAxisGain;
  for (const unsigned axis : {1U, 2U}) {
    if (const double cost = usesIdAlong(*kernel.body, axis) ? costAlong(kernel, analyses, axis) : lowest;
        cost < lowest) {
      lowest = cost;
      axes = {.lanes = axis, .rows = 0, .planes = 3 - axis};
    }
  }
  if (kernel.largestTileSize(axes.rows) == 1) {
    std::swap(axes.rows, axes.planes);
  }
  return axes;
}

}  // namespace

Changed chooseAxes(Kernel& kernel, Analyses& analyses) {
  // Warps lie along x, and those that a work-item waits for have lower ids and must run first.
  const bool keepsOrder = isWarpSynchronous(*kernel.body) || any_of(instructions(*kernel.body), mayBeAwaited);
  kernel.schedule.axes = kernel.hasSubGroupsInLanes() ? subGroupAxes(kernel)
                         : keepsOrder                 ? Axes()
                         : kernel.given().axes        ? *kernel.given().axes
                                                      : findCheapest(kernel, analyses);
  return Changed::Nothing;
}

}  // namespace weft::compiler
