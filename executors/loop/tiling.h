#pragma once

#include "compiler/native.h"
#include "executors/system/arena.h"

namespace weft::executors {

/// The boxes into which to cut the range of a kernel that merges groups: multiples of its `tileStep`, as long along its
/// lanes as may be, and enough of them to keep all workers busy.
Size3 chooseTile(const Size3& globalSize, const compiler::KernelNeeds& needs, unsigned workers, bool isBrief);

inline Size3 tileCounts(const Size3& globalSize, const Size3& tile) {
  return {divideUp(globalSize[0], tile[0]), divideUp(globalSize[1], tile[1]), divideUp(globalSize[2], tile[2])};
}

}  // namespace weft::executors
