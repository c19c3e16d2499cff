#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace weft::platform {

/// Some bytes of the address space.
struct Extent {
  uintptr_t first = 0;
  uintptr_t end = 0;

  static Extent of(const void* start, size_t bytes) {
    return {reinterpret_cast<uintptr_t>(start), reinterpret_cast<uintptr_t>(start) + bytes};
  }

  size_t size() const { return end - first; }
  bool overlaps(const Extent& other) const { return first < other.end && other.first < end; }
};

/// The memory behind a buffer, an image or a shared allocation, aligned for every OpenCL type.
class Allocation {
 public:
  Allocation() = default;
  /// `alignment` is 0 or a power of two. Throws `CL_MEM_OBJECT_ALLOCATION_FAILURE`.
  explicit Allocation(size_t bytes, size_t alignment = 0);

  std::byte* data() const { return data_; }

 private:
  struct Free {
    size_t bytes;
    void operator()(void* block) const;
  };

  std::unique_ptr<void, Free> block_;
  std::byte* data_ = nullptr;
};

/// Gives back to the system the blocks that were being kept for the next allocations of their size.
void releaseSpareMemory();

}  // namespace weft::platform
