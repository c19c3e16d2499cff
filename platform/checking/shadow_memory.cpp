#include "platform/checking/shadow_memory.h"

#include <utility>

#include "executors/system/per_process.h"
#include "platform/machine.h"

namespace weft::platform {
namespace {

constexpr uint64_t kShareOfMemory = 8;
constexpr uint64_t kMostKeptBytes = uint64_t{1} << 30;
/// The groups of a larger launch share numbers, which only hides their races with each other.
constexpr uint64_t kMostGroups = uint64_t{1} << 24;

struct Current {
  std::mutex mutex;
  std::shared_ptr<ShadowMemory> memory;
};

executors::PerProcess<Current> current;

}  // namespace

ShadowMemory::Lease ShadowMemory::lease(uint64_t groups) {
  const auto count = static_cast<uint32_t>(std::min(groups, kMostGroups));
  auto& [mutex, memory] = current.get();
  const std::lock_guard lock(mutex);
  if (!memory || memory->bytes_ > std::min(kMostKeptBytes, limitBytes() / 2) ||
      memory->nextGroup_ > UINT32_MAX - count) {
    memory = std::make_shared<ShadowMemory>();
  }
  return {memory, std::exchange(memory->nextGroup_, memory->nextGroup_ + count), count};
}

uint64_t ShadowMemory::limitBytes() { return usableMemoryBytes() / kShareOfMemory; }

ShadowMemory::EmptyDirectory::EmptyDirectory(const CellDirectory* target) {
  for (std::atomic<void*>& link : links) {
    link.store(const_cast<CellDirectory*>(target), std::memory_order_relaxed);
  }
}

const CellDirectory& ShadowMemory::nowhere() {
  static const EmptyDirectory kNowhere(&kNowhere);
  return kNowhere;
}

void* ShadowMemory::grow(std::atomic<void*>& link, unsigned level) {
  if (bytes_ >= limitBytes()) {
    return nullptr;
  }
  const std::lock_guard lock(growing_);
  if (link == nowhere_) {
    link = level == 0 ? static_cast<void*>(&leaves_.emplace_back()) : &directories_.emplace_back();
    bytes_ += level == 0 ? sizeof(Leaf) : sizeof(CellDirectory);
  }
  return link;
}

}  // namespace weft::platform
