#include "compiler/regions/keep_sub_groups_in_lanes.h"

#include "compiler/primitives.h"
#include "compiler/vectorize/vectorize.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool subGroupsLieInRows(const Kernel& kernel) {
  const std::optional<uint64_t> row = kernel.blockSize(0);
  return (row && *row % kernel.signature.subGroupSize == 0) ||
         (kernel.largestBlockSize(1) == 1 && kernel.largestBlockSize(2) == 1);
}

/// Beyond this a value takes so many registers that compiling takes seconds, and the code mostly spills.
bool fitsRegisters(const Kernel& kernel) {
  constexpr unsigned kMostRegisters = 8;
  return kernel.signature.subGroupSize <= kMostRegisters * Extent::oneVector(kernel).span;
}

}  // namespace

void keepSubGroupsInLanes(Kernel& kernel) {
  const bool usesSubGroups = any_of(instructions(*kernel.body), [](const Instruction& each) {
    return primitiveOf(&each) >= Primitive::SubGroupBarrier;
  });
  if (!usesSubGroups || !kernel.isVectorized() || !kernel.may(Optimisation::SubGroupLanes) ||
      !subGroupsLieInRows(kernel) || !fitsRegisters(kernel) ||
      findObstacle(Shapes(Flow(*kernel.body), Extent::wholeBlock()))) {
    return;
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
  kernel.hasSubGroupsInLanes = true;
}

}  // namespace weft::compiler
