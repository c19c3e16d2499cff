#include "platform/memory/shared_memory.h"

#include "platform/error.h"

namespace weft::platform {

void* SharedMemory::allocate(size_t bytes, size_t alignment, Origin origin) {
  require(bytes > 0 && bytes <= Device::maxAllocationBytes(), CL_INVALID_BUFFER_SIZE,
          "the size is 0, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  Allocation allocation(bytes, alignment);
  void* address = allocation.data();
  const std::lock_guard lock(mutex_);
  entries_.try_emplace(address, Entry{address, bytes, std::move(origin)}, std::move(allocation));
  return address;
}

void SharedMemory::free(const void* address) {
  const std::lock_guard lock(mutex_);
  entries_.erase(address);
}

std::optional<SharedMemory::Entry> SharedMemory::entryAround(const void* address) const {
  const std::lock_guard lock(mutex_);
  const auto after = entries_.upper_bound(address);
  if (after == entries_.begin()) {
    return std::nullopt;
  }
  const Entry& entry = std::prev(after)->second.first;
  return entry.extent().overlaps(Extent::of(address, 1)) ? std::optional(entry) : std::nullopt;
}

std::optional<Extent> SharedMemory::extentAround(const void* address) const {
  const std::optional<Entry> entry = entryAround(address);
  return entry ? std::optional(entry->extent()) : std::nullopt;
}

void SharedMemory::checkRange(const void* start, size_t bytes) const {
  require(start != nullptr, CL_INVALID_VALUE, "a pointer is null");
  const std::optional<Extent> extent = extentAround(start);
  require(!extent || bytes <= extent->end - reinterpret_cast<uintptr_t>(start), CL_INVALID_VALUE,
          "a range goes past the end of its allocation");
}

}  // namespace weft::platform
