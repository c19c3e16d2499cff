#pragma once

#include <CL/cl_ext.h>

#include <map>
#include <mutex>
#include <optional>

#include "platform/device.h"
#include "platform/memory/allocation.h"

namespace weft::platform {

/// What an application said of a unified allocation. One from `clSVMAlloc` has the defaults.
struct Origin {
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  Ref<Device> device;
  cl_mem_alloc_flags_intel flags = 0;

  bool isUnified() const { return type != CL_MEM_TYPE_UNKNOWN_INTEL; }
};

/// A context's allocations of shared virtual memory and of unified shared memory. Kernels can reach all of the host's
/// memory, so these are special only in that their extents are known.
class SharedMemory {
 public:
  struct Entry {
    const void* start = nullptr;
    size_t bytes = 0;
    Origin origin;

    Extent extent() const { return Extent::of(start, bytes); }
  };

  /// It goes with its context, after all the context's buffers.
  ~SharedMemory() {
    entries_.clear();
    releaseSpareMemory();
  }

  /// Throws if `bytes` is 0 or too many.
  void* allocate(size_t bytes, size_t alignment, Origin origin = {});
  /// Ignores an address that `allocate` did not give.
  void free(const void* address);

  /// Of the allocation that holds `address`.
  std::optional<Entry> entryAround(const void* address) const;
  std::optional<Extent> extentAround(const void* address) const;

  /// Throws if `start` is null, or if the range begins in an allocation and does not end there.
  void checkRange(const void* start, size_t bytes) const;

 private:
  mutable std::mutex mutex_;
  std::map<const void*, std::pair<Entry, Allocation>> entries_;
};

}  // namespace weft::platform
