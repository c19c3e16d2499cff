#include "platform/memory/shared_memory.h"

namespace weft::platform {

void* SharedMemory::allocate(size_t bytes, size_t alignment) {
  Allocation allocation(bytes, alignment);
  void* address = allocation.data();
  const std::lock_guard lock(mutex_);
  entries_.emplace(address, Entry{std::move(allocation), Extent::of(address, bytes)});
  return address;
}

void SharedMemory::free(const void* address) {
  const std::lock_guard lock(mutex_);
  entries_.erase(address);
}

std::optional<Extent> SharedMemory::extentAround(const void* address) const {
  const std::lock_guard lock(mutex_);
  const auto after = entries_.upper_bound(address);
  if (after == entries_.begin() || !std::prev(after)->second.extent.overlaps(Extent::of(address, 1))) {
    return std::nullopt;
  }
  return std::prev(after)->second.extent;
}

}  // namespace weft::platform
