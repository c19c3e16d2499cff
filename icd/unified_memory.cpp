// cl_intel_unified_shared_memory. Host, device and shared allocations are all the host's memory, and differ only in
// what a query says of them.

#include <bit>

#include "icd/enqueue.h"
#include "icd/extensions.h"
#include "icd/reply.h"
#include "icd/transfers.h"

namespace weft::icd {
namespace {

using Type = cl_unified_shared_memory_type_intel;

cl_mem_alloc_flags_intel readFlags(Type type, const cl_mem_properties_intel* properties) {
  constexpr cl_mem_alloc_flags_intel kPlacements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  readProperties(properties, CL_INVALID_PROPERTY, [&](cl_mem_properties_intel name, cl_mem_properties_intel value) {
    require(name == CL_MEM_ALLOC_FLAGS_INTEL, CL_INVALID_PROPERTY, "there is no such property");
    flags = value;
  });
  require((flags & ~(kPlacements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) == 0, CL_INVALID_PROPERTY,
          "there is no such allocation flag");
  require(std::popcount(flags & kPlacements) <= (type == CL_MEM_TYPE_SHARED_INTEL ? 1 : 0), CL_INVALID_PROPERTY,
          "only a shared allocation has an initial placement, and it has one at most");
  return flags;
}

void* allocate(Type type, cl_context handle, cl_device_id deviceHandle, const cl_mem_properties_intel* properties,
               size_t size, cl_uint alignment) {
  auto& context = unwrap<Context>(handle);
  Device* device =
      deviceHandle != nullptr || type == CL_MEM_TYPE_DEVICE_INTEL ? &unwrap<Device>(deviceHandle) : nullptr;
  require(device == nullptr || context.has(*device), CL_INVALID_DEVICE, "the device is not one of the context's");
  require(std::popcount(alignment) <= 1, CL_INVALID_VALUE, "the alignment must be 0 or a power of two");
  return context.sharedMemory().allocate(size, alignment, {type, device, readFlags(type, properties)});
}

/// The context's memory, once it is certain that `pointer` is null or may be freed.
SharedMemory& ownerOf(const void* pointer, Context& context) {
  const std::optional<SharedMemory::Entry> entry = context.sharedMemory().entryAround(pointer);
  require(pointer == nullptr || (entry && entry->origin.isUnified() && entry->start == pointer), CL_INVALID_VALUE,
          "the pointer is not the start of one of the context's unified allocations");
  return context.sharedMemory();
}

void describeAllocation(const SharedMemory::Entry& entry, cl_mem_info_intel query, const Reply& reply) {
  switch (query) {
    case CL_MEM_ALLOC_TYPE_INTEL:
      return reply.as<Type>(entry.origin.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
      return reply.as<const void*>(entry.start);
    case CL_MEM_ALLOC_SIZE_INTEL:
      return reply.as<size_t>(entry.bytes);
    case CL_MEM_ALLOC_DEVICE_INTEL:
      return reply.object(entry.origin.device.get());
    case CL_MEM_ALLOC_FLAGS_INTEL:
      return reply.as<cl_mem_alloc_flags_intel>(entry.origin.flags);
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

void* clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel* properties, size_t size, cl_uint alignment,
                          cl_int* code) {
  return guarded(code, [&] { return allocate(CL_MEM_TYPE_HOST_INTEL, context, nullptr, properties, size, alignment); });
}

void* clDeviceMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel* properties,
                            size_t size, cl_uint alignment, cl_int* code) {
  return guarded(code,
                 [&] { return allocate(CL_MEM_TYPE_DEVICE_INTEL, context, device, properties, size, alignment); });
}

void* clSharedMemAllocINTEL(cl_context context, cl_device_id device, const cl_mem_properties_intel* properties,
                            size_t size, cl_uint alignment, cl_int* code) {
  return guarded(code,
                 [&] { return allocate(CL_MEM_TYPE_SHARED_INTEL, context, device, properties, size, alignment); });
}

cl_int clMemFreeINTEL(cl_context context, void* pointer) {
  return guarded([&] { ownerOf(pointer, unwrap<Context>(context)).free(pointer); });
}

cl_int clMemBlockingFreeINTEL(cl_context handle, void* pointer) {
  return guarded([&] {
    auto& context = unwrap<Context>(handle);
    SharedMemory& owner = ownerOf(pointer, context);
    if (const std::optional<Extent> extent = owner.extentAround(pointer)) {
      Queue::finishUsersOf(context, *extent);
      owner.free(pointer);
    }
  });
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void* pointer, cl_mem_info_intel query, size_t capacity,
                              void* value, size_t* size) {
  return guarded([&] {
    const std::optional<SharedMemory::Entry> entry = unwrap<Context>(context).sharedMemory().entryAround(pointer);
    describeAllocation(entry && entry->origin.isUnified() ? *entry : SharedMemory::Entry{}, query,
                       {capacity, value, size});
  });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void* to, const void* pattern, size_t patternSize, size_t size,
                             cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.context().sharedMemory().checkRange(to, size);
    enqueue.submit(CL_COMMAND_MEMFILL_INTEL, fillShared(to, pattern, patternSize, size));
  });
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void* to, cl_int value, size_t size, cl_uint waitCount,
                            const cl_event* waitList, cl_event* event) {
  const auto byte = static_cast<std::byte>(value);
  return clEnqueueMemFillINTEL(queue, to, &byte, sizeof byte, size, waitCount, waitList, event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool isBlocking, void* to, const void* from, size_t size,
                            cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.context().sharedMemory().checkRange(from, size);
    enqueue.context().sharedMemory().checkRange(to, size);
    enqueue.submit(CL_COMMAND_MEMCPY_INTEL, copyShared(from, to, size), isBlocking);
  });
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void* pointer, size_t size, cl_mem_migration_flags flags,
                                cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.context().sharedMemory().checkRange(pointer, size);
    checkMigrationFlags(flags);
    enqueue.submit(CL_COMMAND_MIGRATEMEM_INTEL, nullptr);
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void* pointer, size_t size, cl_mem_advice_intel /*advice*/,
                               cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.context().sharedMemory().checkRange(pointer, size);
    // The extension names no advice yet, and has a device ignore what it does not know.
    enqueue.submit(CL_COMMAND_MEMADVISE_INTEL, nullptr);
  });
}

}  // extern "C"

std::vector<NamedFunction> unifiedMemoryFunctions() {
  return {
      {"clHostMemAllocINTEL", clHostMemAllocINTEL},
      {"clDeviceMemAllocINTEL", clDeviceMemAllocINTEL},
      {"clSharedMemAllocINTEL", clSharedMemAllocINTEL},
      {"clMemFreeINTEL", clMemFreeINTEL},
      {"clMemBlockingFreeINTEL", clMemBlockingFreeINTEL},
      {"clGetMemAllocInfoINTEL", clGetMemAllocInfoINTEL},
      {"clSetKernelArgMemPointerINTEL", clSetKernelArgSVMPointer},
      {"clEnqueueMemFillINTEL", clEnqueueMemFillINTEL},
      {"clEnqueueMemsetINTEL", clEnqueueMemsetINTEL},
      {"clEnqueueMemcpyINTEL", clEnqueueMemcpyINTEL},
      {"clEnqueueMigrateMemINTEL", clEnqueueMigrateMemINTEL},
      {"clEnqueueMemAdviseINTEL", clEnqueueMemAdviseINTEL},
  };
}

}  // namespace weft::icd
