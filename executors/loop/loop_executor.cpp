// The kernel itself loops over the work-items of a tile, so all that is left is to hand out tiles. A kernel
// whose sub-groups may wait for each other is compiled for fibers instead, and is passed on.

#include "executors/groups.h"
#include "executors/loop/tiling.h"

namespace weft::executors {
namespace {

using compiler::KernelNeeds;
using compiler::NativeKernel;

std::byte* reserveWithMargins(Arena& arena, size_t bytes) {
  return bytes == 0 ? nullptr : arena.reserve(bytes + 2 * kArenaMargin) + kArenaMargin;
}

/// Runs a box of any size as tiles within the kernel's limit.
void runMerged(const Launch& launch, const NativeKernel& kernel, const Tile& box) {
  const Size3& limit = kernel.tileLimit;
  Tile tile = box;
  const auto cut = [&](size_t axis, uint64_t done) {
    tile.origin[axis] = box.origin[axis] + done;
    tile.size[axis] = std::min(limit[axis], box.size[axis] - done);
    return tile.size[axis] > 0;
  };
  for (uint64_t z = 0; cut(2, z); z += tile.size[2]) {
    for (uint64_t y = 0; cut(1, y); y += tile.size[1]) {
      for (uint64_t x = 0; cut(0, x); x += tile.size[0]) {
        kernel.runTile(&launch, &tile);
      }
    }
  }
}

class LoopExecutor final : public Executor {
 public:
  compiler::Variant::Form form() const override { return compiler::Variant::Form::Tile; }

  Plan plan(const Launch& launch, const KernelNeeds& needs, unsigned workers, unsigned paidFor) const override {
    if (needs.takesTurns) {
      return fiberExecutor().plan(launch, needs, workers, paidFor);
    }
    Plan plan = planByGroup(launch, needs, workers, paidFor);
    // A tile cuts across groups, so its work-items do not come in the order of theirs.
    if (needs.mergesGroups && !plan.partition.isOrdered) {
      plan.mergesGroups = true;
      plan.tile = chooseTile(launch.globalSize, needs, std::min(workers, std::max(paidFor, 2U)), paidFor == 1);
      plan.partition.parts = volume(tileCounts(launch.globalSize, plan.tile));
    }
    return plan;
  }

  void run(const Launch& launch, const NativeKernel& kernel, const Plan& plan, Parts parts,
           Workspace& workspace) const override {
    if (kernel.takesTurns) {
      return fiberExecutor().run(launch, kernel, plan, parts, workspace);
    }
    const Size3& box = plan.mergesGroups ? plan.tile : launch.localSize;
    const Size3 counts = plan.mergesGroups ? tileCounts(launch.globalSize, box) : launch.groupCount;
    Size3 largest = box;
    for (size_t axis = 0; kernel.mergesGroups && axis < 3; ++axis) {
      largest[axis] = std::min(box[axis], kernel.tileLimit[axis]);
    }
    Tile tile{.groupId = positionOf(parts.first, counts),
              .localArena = reserveWithMargins(workspace.localArena, launch.localArenaBytes),
              .privateArena = reserveWithMargins(workspace.privateArena, kernel.privateArenaBytes(largest))};

    workspace.withStack(kernel.stackBytes, [&] {
      for (uint64_t part = parts.first; part < parts.end; ++part) {
        for (size_t axis = 0; axis < 3; ++axis) {
          tile.origin[axis] = tile.groupId[axis] * box[axis];
          tile.size[axis] = std::min(box[axis], launch.globalSize[axis] - tile.origin[axis]);
        }
        if (kernel.mergesGroups) {
          runMerged(launch, kernel, tile);
        } else {
          kernel.runTile(&launch, &tile);
        }
        advance(tile.groupId, counts);
      }
    });
  }
};

}  // namespace

const Executor& loopExecutor() {
  static const LoopExecutor executor;
  return executor;
}

}  // namespace weft::executors
