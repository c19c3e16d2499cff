#pragma once

// Checks that buffers, images and shared memory have in common.

#include "icd/boundary.h"
#include "platform/memory/image.h"

namespace weft::icd {

Memory& unwrapBuffer(cl_mem handle, const Context& context);
Image& unwrapImage(cl_mem handle);
Image& unwrapImage(cl_mem handle, const Context& context);

void checkMemoryFlags(cl_mem_flags flags);
/// A new object's flags, properties and host pointer.
Memory::Description describeNewMemory(const cl_mem_properties* properties, cl_mem_flags flags, void* hostPointer,
                                      bool isBuffer = false);
/// Makes `description` that of a view of `parent`, from which it inherits the flags that it leaves open.
void deriveFrom(Memory& parent, Memory::Description& description);

void checkHostMayRead(const Memory& memory);
void checkHostMayWrite(const Memory& memory);
void checkMapFlags(cl_map_flags flags);
void checkHostMayMap(const Memory& memory, cl_map_flags flags);
void checkMigrationFlags(cl_mem_migration_flags flags);

/// Arithmetic on sizes that the application gave. On overflow the result is the largest, which no check lets pass.
inline size_t plus(size_t left, size_t right) { return left + std::min(right, SIZE_MAX - left); }
inline size_t times(size_t left, size_t right) {
  size_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

}  // namespace weft::icd
