#include "platform/memory/allocation.h"

#include <sys/mman.h>
#include <boost/container/static_vector.hpp>
#include <mutex>

#include <algorithm>
#include <atomic>

#include "compiler/abi.h"
#include "executors/system/arena.h"
#include "executors/system/per_process.h"
#include "platform/error.h"
#include "platform/machine.h"

namespace weft::platform {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

/// Programs written on GPUs often step a little past the end of a buffer, which is harmless there.
constexpr size_t kSlack = 256;

constexpr size_t kMostStagger = size_t{128} << 10;

/// Large blocks that were freed lately. Array libraries make and release a temporary for every operation, and fresh
/// pages cost more than most kernels that fill them.
class SpareBlocks {
 public:
  /// A block of just this size, or null. It then makes room for a new one, so that keeping blocks never raises the
  /// peak.
  void* take(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(blocks_, bytes, &Block::bytes);
    if (found == blocks_.end()) {
      shrinkTo(total_ - std::min(total_, bytes));
      return nullptr;
    }
    void* start = found->start;
    total_ -= bytes;
    blocks_.erase(found);
    return start;
  }

  void keep(void* start, size_t bytes) {
    const size_t most = std::min<size_t>(usableMemoryBytes() / 16, size_t{1} << 30);
    if (bytes > most) {
      std::free(start);
      return;
    }
    const std::lock_guard lock(mutex_);
    shrinkTo(blocks_.size() == blocks_.capacity() ? std::min(most - bytes, total_ - 1) : most - bytes);
    blocks_.insert(blocks_.begin(), {start, bytes});
    total_ += bytes;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    shrinkTo(0);
  }

 private:
  struct Block {
    void* start;
    size_t bytes;
  };

  void shrinkTo(size_t bytes) {
    for (; total_ > bytes; blocks_.pop_back()) {
      total_ -= blocks_.back().bytes;
      std::free(blocks_.back().start);
    }
  }

  std::mutex mutex_;
  boost::container::static_vector<Block, 16> blocks_;  ///< The latest first.
  size_t total_ = 0;
};

executors::PerProcess<SpareBlocks> spares;

/// The C library keeps smaller ones by itself.
bool isWorthKeeping(size_t bytes) { return bytes >= kHugePage; }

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
  const size_t blockBytes = boundary + (isLarge ? executors::roundUp(kMostStagger, alignment) : 0) + bytes + kSlack;
  void* block = isWorthKeeping(blockBytes) ? spares.get().take(blockBytes) : nullptr;
  block = block != nullptr ? block : std::malloc(blockBytes);
  if (block == nullptr) {
    releaseSpareMemory();
    block = std::malloc(blockBytes);
  }
  block_ = {block, Free{blockBytes}};
  if (!block_) {
    throw Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system refused " + std::to_string(bytes) + " bytes");
  }
  auto* start = reinterpret_cast<std::byte*>(executors::roundUp(reinterpret_cast<uintptr_t>(block_.get()), boundary));
  if (isLarge) {
    madvise(start, stagger + bytes, MADV_HUGEPAGE);
  }
  data_ = start + stagger;
}

void Allocation::Free::operator()(void* block) const {
  isWorthKeeping(bytes) ? spares.get().keep(block, bytes) : std::free(block);
}

void releaseSpareMemory() { spares.get().clear(); }

}  // namespace weft::platform
