#include "platform/checking/shadow_memory.h"

#include <mutex>
#include <utility>

#include "executors/system/per_process.h"

namespace weft::platform {
namespace {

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
  if (!memory || memory->bytes_ > kMostKeptBytes || memory->nextGroup_ > UINT32_MAX - count) {
    memory = std::make_shared<ShadowMemory>();
  }
  return {memory, std::exchange(memory->nextGroup_, memory->nextGroup_ + count), count};
}

}  // namespace weft::platform
