#include "compiler/lower/keep_sub_groups_in_lanes.h"

#include "compiler/analysis/obstacles.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool subGroupsLieInRows(const Kernel& kernel) {
  const unsigned axis = subGroupAxes(kernel).lanes;
  const std::optional<uint64_t> row = kernel.tileSize(axis);
  return (row && *row % kernel.signature.subGroupSize == 0) ||
         all_of(seq(axis + 1, 3U), [&](unsigned later) { return kernel.largestTileSize(later) == 1; });
}

/// Beyond this a value takes so many registers that compiling takes seconds, and the code mostly spills.
bool fitsRegisters(const Kernel& kernel) {
  return kernel.signature.subGroupSize <= tuning::kMostRegistersPerSubGroup * (kernel.target.vectorBits / 32);
}

}  // namespace

Axes subGroupAxes(const Kernel& kernel) {
  const auto isFlat = [&](unsigned axis) { return kernel.largestTileSize(axis) == 1; };
  const unsigned first = !isFlat(0) ? 0 : !isFlat(1) ? 1 : !isFlat(2) ? 2 : 0;
  return {.lanes = first, .rows = (first + 1) % 3, .planes = (first + 2) % 3};
}

Changed chooseSubGroupLanes(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  if (any_of(instructions(body),
             [](const Instruction& each) { return primitiveOf(&each) >= Primitive::SubGroupBarrier; })) {
    kernel.schedule.hasSubGroupsInLanes = subGroupsLieInRows(kernel) &&
                                          kernel.given().hasSubGroupsInLanes.value_or(fitsRegisters(kernel)) &&
                                          !findObstacle(analyses.shapes(body, Extent::wholeTile()));
  }
  return Changed::Nothing;
}

Changed keepSubGroupsInLanes(Kernel& kernel, Analyses&) {
  if (!kernel.hasSubGroupsInLanes()) {
    return Changed::Nothing;
  }
  for (CallInst* barrier : callsTo(*kernel.body, Primitive::SubGroupBarrier)) {
    Builder builder(barrier);
    insertConverge(builder);
    // LLVM must still not move one work-item's accesses across it.
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    barrier->eraseFromParent();
  }
  renamePrimitive(kernel.module, Primitive::SubGroupBallot, Primitive::LaneBallot);
  renamePrimitive(kernel.module, Primitive::SubGroupShuffle, Primitive::LaneShuffle);
  return Changed::Instructions;
}

}  // namespace weft::compiler
