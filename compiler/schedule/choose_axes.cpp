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

/// The time of the accesses of `function` for one work-item, with lanes along `axis`.
double costAlong(const Kernel& kernel, Analyses& analyses, Function& function, unsigned axis) {
  const unsigned lanes = kernel.target.vectorBits / 32;
  const Shapes& shapes = analyses.shapes(
      function, {.axes = {axis, (axis + 1) % 3, (axis + 2) % 3}, .span = lanes, .guessing = Guessing::Ranges});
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
  double lowest = costAlong(kernel, analyses, *kernel.body, 0) * tuning::kOtherAxisGain;
  for (const unsigned axis : {1U, 2U}) {
    if (const double cost = usesIdAlong(*kernel.body, axis) ? costAlong(kernel, analyses, *kernel.body, axis) : lowest;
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

/// Warps lie along x, and those that a work-item waits for have lower ids and must run first.
bool needsOrder(Function* function) {
  return isWarpSynchronous(*function) || any_of(instructions(*function), mayBeAwaited);
}

bool gainsByTurning(const Kernel& kernel, Analyses& analyses, Function& region) {
  const Axes axes = kernel.axes();
  return kernel.facts().localSize && usesIdAlong(region, axes.rows) &&
         costAlong(kernel, analyses, region, axes.rows) <
             costAlong(kernel, analyses, region, axes.lanes) * tuning::kTurningGain;
}

}  // namespace

Changed chooseAxes(Kernel& kernel, Analyses& analyses) {
  kernel.schedule.axes = kernel.hasSubGroupsInLanes() ? subGroupAxes(kernel)
                         : needsOrder(kernel.body)    ? Axes()
                         : kernel.given().axes        ? *kernel.given().axes
                                                      : findCheapest(kernel, analyses);
  return Changed::Nothing;
}

Changed turnRegions(Kernel& kernel, Analyses& analyses) {
  // Merged tiles are cut to suit the kernel's axes. Sub-groups, warps and waits rely on the order that those give.
  if (kernel.mergesGroups() || kernel.hasSubGroupsInLanes() || kernel.largestTileSize(kernel.axes().rows) == 1 ||
      any_of(kernel.regionsAndSubroutines(), needsOrder)) {
    return Changed::Nothing;
  }
  for (const auto& [index, region] : enumerate(kernel.regions.list)) {
    // What work-items keep across barriers lies in the order of the kernel's own axes.
    if (inputOf(*region.function, Input::Item)->use_empty()) {
      const std::optional<bool> given = lookUp(kernel.given().regions, index + 1, &RegionSchedule::isTurned);
      kernel.schedule.regions[index + 1].isTurned = given ? *given : gainsByTurning(kernel, analyses, *region.function);
    }
  }
  return Changed::Nothing;
}

}  // namespace weft::compiler
