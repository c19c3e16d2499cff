#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "platform/memory/allocation.h"

namespace weft::platform {

/// A context's allocations from `clSVMAlloc`. Kernels can reach all of the host's memory, so these are special only in
/// that their extents are known.
class SharedMemory {
 public:
  void* allocate(size_t bytes, size_t alignment);
  /// Ignores an address that `allocate` did not give.
  void free(const void* address);

  /// That of the allocation that holds `address`.
  std::optional<Extent> extentAround(const void* address) const;

 private:
  struct Entry {
    Allocation allocation;
    Extent extent;
  };

  mutable std::mutex mutex_;
  std::map<const void*, Entry> entries_;
};

}  // namespace weft::platform
