#pragma once

// What all executors know of work-groups and sub-groups.

#include <algorithm>
#include <bit>

#include "executors/executor.h"

namespace weft::executors {

/// The position of the `index`th element of a box, counting along x first.
inline Size3 positionOf(uint64_t index, const Size3& box) {
  if (index < box[0]) {
    return {index, 0, 0};
  }
  const uint64_t row = index / box[0];
  return {index % box[0], row % box[1], row / box[1]};
}

/// Steps to the next position of a box.
inline void advance(Size3& position, const Size3& box) {
  if (++position[0] == box[0]) {
    position[0] = 0;
    if (++position[1] == box[1]) {
      position[1] = 0;
      ++position[2];
    }
  }
}

inline Size3 sizeOfGroup(const Launch& launch, const Size3& groupId) {
  Size3 size;
  for (size_t axis = 0; axis < 3; ++axis) {
    size[axis] = std::min(launch.localSize[axis], launch.globalSize[axis] - groupId[axis] * launch.localSize[axis]);
  }
  return size;
}

/// Some programs spin until another group has done something, and take care to launch no more groups than there are
/// compute units. Such a launch must have all its groups running at once.
inline bool needsAllGroupsAtOnce(const Launch& launch, const compiler::KernelNeeds& needs, unsigned workers) {
  return needs.mayWaitForOthers && volume(launch.groupCount) <= workers;
}

/// A part for each group.
inline Plan planByGroup(const Launch& launch, const compiler::KernelNeeds& needs, unsigned workers, unsigned paidFor) {
  const bool needsWholeTeam = needsAllGroupsAtOnce(launch, needs, workers);
  return {.partition = {.parts = volume(launch.groupCount),
                        .width = workers,
                        .paidFor = needsWholeTeam || (needs.mayWaitForOthers && paidFor > 1) ? workers : paidFor,
                        .isOrdered = needs.mayWaitForOthers,
                        .needsWholeTeam = needsWholeTeam,
                        .suitsHostThread = needs.stackBytes <= kHostStackBytes}};
}

/// A bit for each position in a sub-group.
using Members = uint64_t;

/// All those of the sub-group that starts at linear local id `first`.
inline Members membersOf(uint64_t first, uint32_t subGroupSize, uint64_t groupSize) {
  return ~Members{0} >> (64 - std::min<uint64_t>(subGroupSize, groupSize - first));
}

/// Those of `meeting` that gave the lowest of `points`.
inline Members earliest(Members meeting, const std::array<uint32_t, 64>& points) {
  uint32_t lowest = UINT32_MAX;
  Members chosen = 0;
  for (; meeting != 0; meeting &= meeting - 1) {
    const int position = std::countr_zero(meeting);
    if (points[position] < lowest) {
      lowest = points[position];
      chosen = 0;
    }
    chosen |= Members{points[position] == lowest} << position;
  }
  return chosen;
}

}  // namespace weft::executors
