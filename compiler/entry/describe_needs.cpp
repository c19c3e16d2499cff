#include "compiler/entry/describe_needs.h"

#include "compiler/analysis/bundle.h"
#include "compiler/analysis/waiting.h"
#include "compiler/entry/private_arena.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void describeTiles(const Kernel& kernel, KernelNeeds& needs) {
  needs.mergesGroups = kernel.mergesGroups();
  for (unsigned axis = 0; axis < 3; ++axis) {
    needs.tileLimit[axis] = kernel.mergedTileLimit(axis);
  }
  const Axes axes = kernel.axes();
  needs.laneAxis = axes.lanes;
  for (const unsigned index : seq<unsigned>(kernel.regions.list.size())) {
    const Bundle bundle = Bundle::of(kernel, index);
    needs.tileStep[axes.lanes] = std::max<uint64_t>(needs.tileStep[axes.lanes], bundle.span());
    needs.tileStep[axes.rows] = std::max<uint64_t>(needs.tileStep[axes.rows], bundle.rows);
    if (needs.mergesGroups && !bundle.isScalar()) {
      needs.tileGrain[axes.lanes] = kernel.tileGrain(axes.lanes);
    }
  }
  const PrivateArena arena(kernel);
  needs.privateBytes = arena.bytes;
  needs.privateBytesPerItem = arena.bytesPerItem;
}

}  // namespace

Changed describeNeeds(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  KernelNeeds& needs = kernel.needs;
  needs.localBytes = kernel.localLayout.bytes;
  needs.localBytesPerItem = kernel.localLayout.scratchBytesPerItem;
  needs.hasLoops = !flow.loops().empty();
  needs.mayWaitForOthers = any_of(findAwaitedPolls(flow), [](const Instruction* poll) {
    return isa<FenceInst>(poll) || addressSpaceOf(addressReadBy(*poll)) != kLocal;
  });
  if (kernel.isTileForm()) {
    describeTiles(kernel, needs);
  } else {
    needs.waits = hasCollective(*kernel.body) || kernel.yields;
    needs.takesTurns = kernel.variant.takesTurns;
  }
  return Changed::Nothing;
}

}  // namespace weft::compiler
