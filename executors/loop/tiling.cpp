#include "executors/loop/tiling.h"

#include <algorithm>

namespace weft::executors {
namespace {

constexpr uint64_t kTilesPerWorker = 16;
constexpr uint64_t kBriefTilesPerWorker = 2;

}  // namespace

Size3 chooseTile(const Size3& globalSize, const compiler::KernelNeeds& needs, unsigned workers, bool isBrief) {
  // A part of a bundle for each worker is faster than whole bundles for some.
  Size3 step = needs.tileStep;
  while (!isBrief && volume(tileCounts(globalSize, step)) < workers && std::ranges::max(step) > 1) {
    *std::ranges::max_element(step) /= 2;
  }
  std::ranges::transform(step, needs.tileGrain, step.begin(), roundUp);
  const uint64_t wanted = workers * (isBrief ? kBriefTilesPerWorker : kTilesPerWorker);
  // In steps, which are the smallest boxes worth running.
  uint64_t room = std::max<uint64_t>(1, volume(tileCounts(globalSize, step)) / wanted);
  Size3 tile;
  std::array<size_t, 3> axes = {0, 1, 2};
  std::swap(axes[0], axes[needs.laneAxis]);
  for (const size_t axis : axes) {
    const uint64_t whole = divideUp(globalSize[axis], step[axis]);
    const uint64_t most = std::clamp<uint64_t>(needs.tileLimit[axis] / step[axis], 1, room);
    const uint64_t even = divideUp(whole, divideUp(whole, most));
    tile[axis] = even * step[axis];
    room /= even;
  }
  return tile;
}

}  // namespace weft::executors
