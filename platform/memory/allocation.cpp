#include "platform/memory/allocation.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>

#include "compiler/abi.h"
#include "executors/system/arena.h"
#include "platform/error.h"

namespace weft::platform {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

/// Programs written on GPUs often step a little past the end of a buffer, which is harmless there.
constexpr size_t kSlack = 256;

/// Kernels walk several large buffers in step. If those began at the same place in a huge page, their elements would
/// compete for the same sets of every cache.
size_t nextStagger() {
  static std::atomic<size_t> count;
  return count++ % 16 * (4096 + 3 * kMaxAlignment);
}

}  // namespace

Allocation::Allocation(size_t bytes, size_t alignment) {
  const bool isLarge = bytes >= kHugePage;
  alignment = std::max(alignment, kMaxAlignment);
  const size_t stagger = isLarge ? executors::roundUp(nextStagger(), alignment) : 0;
  const size_t boundary = isLarge ? std::max(alignment, kHugePage) : alignment;
  block_.reset(std::malloc(boundary + stagger + bytes + kSlack));
  if (!block_) {
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system refused " + std::to_string(bytes) + " bytes");
  }
  auto* start = reinterpret_cast<std::byte*>(executors::roundUp(reinterpret_cast<uintptr_t>(block_.get()), boundary));
  if (isLarge) {
    madvise(start, stagger + bytes, MADV_HUGEPAGE);
  }
  data_ = start + stagger;
}

}  // namespace weft::platform
