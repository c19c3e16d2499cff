#include "compiler/lower/keep_sub_groups_in_lanes.h"

#include "compiler/analysis/obstacles.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool subGroupsLieInRows(const Kernel& kernel) {
  const std::optional<uint64_t> row = kernel.tileSize(0);
  return (row && *row % kernel.signature.subGroupSize == 0) ||
         (kernel.largestTileSize(1) == 1 && kernel.largestTileSize(2) == 1);
}

/// Beyond this a value takes so many registers that compiling takes seconds, and the code mostly spills.
bool fitsRegisters(const Kernel& kernel) {
  return kernel.signature.subGroupSize <= tuning::kMostRegistersPerSubGroup * Extent::oneVector(kernel).span;
}

}  // namespace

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
