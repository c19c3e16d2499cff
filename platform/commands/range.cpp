#include "platform/commands/range.h"

namespace weft::platform {
namespace {

constexpr uint64_t kPreferredGroupSize = 256;
/// Rows that are a multiple of this fill every vector lane.
constexpr uint64_t kLanes = 16;

/// The largest divisor of `size` up to `most`, or a somewhat smaller one that is a multiple of `step`.
uint64_t divisorOf(uint64_t size, uint64_t most, uint64_t step) {
  uint64_t largest = std::min(size, most);
  while (size % largest != 0) {
    --largest;
  }
  for (uint64_t multiple = largest / step * step; multiple * 4 > largest; multiple -= step) {
    if (size % multiple == 0) {
      return multiple;
    }
  }
  return largest;
}

}  // namespace

Size3 chooseLocalSize(const Kernel& kernel, const Device& device, const Size3& globalSize) {
  const compiler::KernelSignature& signature = kernel.signatureOn(device);
  if (signature.requiredLocalSize) {
    return *signature.requiredLocalSize;
  }
  if (const std::optional<uint64_t> count = compiler::requiredSubGroupCount(signature)) {
    return {*count * signature.subGroupSize, 1, 1};
  }
  if (volume(globalSize) == 0) {
    return {1, 1, 1};
  }
  // A small launch is spread over the workers, unless local memory suggests that it expects to be one group.
  const uint64_t share =
      kernel.localBytes(device) > 0 ? kPreferredGroupSize : volume(globalSize) / device.computeUnits();
  const uint64_t step = std::max<uint64_t>(kLanes, signature.subGroupSize);
  uint64_t room = std::min(std::clamp(share, step, kPreferredGroupSize), kernel.maxGroupSize(device));
  Size3 localSize{1, 1, 1};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (globalSize[axis] == 1) {
      continue;
    }
    localSize[axis] = divisorOf(globalSize[axis], room, axis == 0 ? step : 1);
    if (axis == 0 && localSize[0] < std::min(kLanes, globalSize[0])) {
      // The size is prime, or nearly. A short last group serves, or else one that is larger than preferred.
      localSize[0] = signature.needsUniformGroups ? divisorOf(globalSize[0], kernel.maxGroupSize(device), step)
                                                  : std::bit_floor(std::min(room, globalSize[0]));
    }
    room = std::max<uint64_t>(1, room / localSize[axis]);
  }
  return localSize;
}

}  // namespace weft::platform
