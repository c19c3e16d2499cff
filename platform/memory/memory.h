#pragma once

#include <mutex>
#include <set>
#include <vector>

#include "platform/context.h"
#include "platform/memory/allocation.h"

namespace weft::platform {

/// A buffer, or the base of an image or a pipe. It is always host memory, so mapping copies nothing.
class Memory : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::Memory;

  struct Description {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0;
    std::vector<cl_mem_properties> properties;
    size_t size = 0;
    /// The bytes are those of `parent` from `offset`; or else those at `borrowed`; or else new.
    Ref<Memory> parent;
    size_t offset = 0;
    void* borrowed = nullptr;
  };

  Memory(Context& context, Description description);

  const Description& description() const { return description_; }
  bool isBuffer() const { return description_.type == CL_MEM_OBJECT_BUFFER; }
  bool isPipe() const { return description_.type == CL_MEM_OBJECT_PIPE; }
  bool isImage() const { return !isBuffer() && !isPipe(); }
  cl_mem_flags flags() const { return description_.flags; }
  size_t size() const { return description_.size; }
  std::byte* data() const { return data_; }
  /// Unlike its address, no later object has it again.
  uint64_t serialNumber() const { return serialNumber_; }
  Extent extent() const { return Extent::of(data_, size()); }

  void addMapping(const void* address);
  /// Returns false if `address` is not mapped.
  bool removeMapping(const void* address);
  size_t mappingCount() const;

  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }
  bool hasDestructorCallbacks() const final { return !destructorCallbacks_.isEmpty(); }

 private:
  static inline std::atomic<uint64_t> made = 0;

  const uint64_t serialNumber_ = made.fetch_add(1, std::memory_order_relaxed);
  const Description description_;
  Allocation allocation_;
  std::byte* data_;
  mutable std::mutex mutex_;
  std::multiset<const void*> mappings_;
  DestructorCallbacks destructorCallbacks_;
};

}  // namespace weft::platform
