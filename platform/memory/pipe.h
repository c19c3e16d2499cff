#pragma once

#include <bit>

#include "compiler/abi.h"
#include "platform/memory/memory.h"

namespace weft::platform {

/// Its memory holds its descriptor, its two counts on cache lines of their own, and then its slots.
class Pipe final : public Memory {
 public:
  Pipe(Context& context, cl_mem_flags flags, uint32_t packetBytes, uint32_t capacity, bool hasProperties)
      : Memory(context, {.type = CL_MEM_OBJECT_PIPE, .flags = flags, .size = bytesFor(packetBytes, capacity)}),
        hasProperties_(hasProperties) {
    new (data()) PipeDescriptor{.readCount = new (data() + kMaxAlignment) uint64_t{},
                                .writeCount = new (data() + 2 * kMaxAlignment) uint64_t{},
                                .slots = data() + kHeadBytes,
                                .packetBytes = packetBytes,
                                .capacity = capacity,
                                .slotMask = std::bit_ceil(capacity) - 1};
  }

  static uint64_t bytesFor(uint64_t packetBytes, uint64_t capacity) {
    return kHeadBytes + packetBytes * std::bit_ceil(capacity);
  }

  const PipeDescriptor& descriptor() const { return *reinterpret_cast<const PipeDescriptor*>(data()); }
  /// Whether it was made with a list of properties, which can only be empty.
  bool hasProperties() const { return hasProperties_; }

 private:
  static constexpr size_t kHeadBytes = 3 * kMaxAlignment;

  const bool hasProperties_;
};

}  // namespace weft::platform
