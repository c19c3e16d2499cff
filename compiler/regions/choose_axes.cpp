#include "compiler/regions/choose_axes.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/costs.h"
#include "compiler/analysis/waiting.h"
#include "compiler/regions/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The time of the body's accesses for one work-item, with lanes along `axis`.
double costAlong(const Kernel& kernel, const Flow& flow, unsigned axis) {
  const unsigned lanes = kernel.target.vectorBits / 32;
  const Shapes shapes(flow,
                      {.axes = {axis, (axis + 1) % 3, (axis + 2) % 3}, .span = lanes, .guessing = Guessing::Ranges});
  double cost = 0;
  for (const BasicBlock* block : flow.blocks()) {
    for (const Instruction& instruction : *block) {
      cost += frequencyOf(block, flow) * costOf(instruction, shapes, lanes, kernel.target).operations;
    }
  }
  // Rows make up for an axis that fills only half of a wide vector.
  constexpr unsigned kEnoughLanes = 8;
  return cost / std::min<uint64_t>(std::min(lanes, kEnoughLanes), kernel.largestBlockSize(axis));
}

}  // namespace

void chooseAxes(Kernel& kernel) {
  // Without the sizes, any axis but x may turn out to have a single work-item.
  const bool knowsSizes =
      kernel.needs.mergesGroups ? kernel.facts().globalSize.has_value() : kernel.facts().localSize.has_value();
  if (!kernel.isVectorized() || !knowsSizes || kernel.hasSubGroupsInLanes || !kernel.may(Optimisation::LaneAxis) ||
      isWarpSynchronous(*kernel.body) || !(usesIdAlong(*kernel.body, 1) || usesIdAlong(*kernel.body, 2))) {
    return;
  }
  constexpr double kClearGain = 0.8;
  const Flow flow(*kernel.body);
  if (waitsForOthers(flow)) {
    return;  // Those that it waits for have lower ids, and must run first.
  }
  double lowest = costAlong(kernel, flow, 0) * kClearGain;
  for (const unsigned axis : {1U, 2U}) {
    if (const double cost = usesIdAlong(*kernel.body, axis) ? costAlong(kernel, flow, axis) : lowest; cost < lowest) {
      lowest = cost;
      kernel.axes = {.lanes = axis, .rows = 0, .planes = 3 - axis};
    }
  }
  if (kernel.largestBlockSize(kernel.axes.rows) == 1) {
    std::swap(kernel.axes.rows, kernel.axes.planes);
  }
}

}  // namespace weft::compiler
