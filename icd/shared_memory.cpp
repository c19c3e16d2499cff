// Shared virtual memory. Kernels run in the host's address space, so mapping and migrating only take their turn.

#include <bit>

#include "icd/enqueue.h"
#include "icd/transfers.h"

namespace weft::icd {
extern "C" {

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return guarded(nullptr, [&] {
    constexpr cl_svm_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
    constexpr cl_svm_mem_flags kSharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    auto& context = unwrap<Context>(handle);
    require((flags & ~(kAccess | kSharing)) == 0 && std::popcount(flags & kAccess) <= 1 &&
                (flags & kSharing) != CL_MEM_SVM_ATOMICS,
            CL_INVALID_VALUE, "the flags are unknown or contradict each other");
    require(std::popcount(alignment) <= 1, CL_INVALID_VALUE, "the alignment is not a power of two");
    return context.sharedMemory().allocate(size, alignment);
  });
}

void clSVMFree(cl_context context, void* pointer) {
  guarded([&] { unwrap<Context>(context).sharedMemory().free(pointer); });
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void* pointers[],
                        void(CL_CALLBACK* release)(cl_command_queue, cl_uint, void*[], void*), void* userData,
                        cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    const std::span<void*> given = listOf(pointers, count);
    auto freeAll = [=, &shared = enqueue.context().sharedMemory(),
                    list = std::vector(given.begin(), given.end())]() mutable {
      if (release != nullptr) {
        release(queue, count, list.data(), userData);
      } else {
        std::ranges::for_each(list, [&](void* pointer) { shared.free(pointer); });
      }
    };
    enqueue.submit(CL_COMMAND_SVM_FREE, std::make_unique<HostFunction>(freeAll));
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool isBlocking, void* to, const void* from, size_t size,
                          cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_SVM_MEMCPY, copyShared(from, to, size), isBlocking);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern, size_t patternSize, size_t size,
                           cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_SVM_MEMFILL, fillShared(to, pattern, patternSize, size));
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool isBlocking, cl_map_flags flags, void* pointer, size_t size,
                       cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    require(pointer != nullptr && size > 0, CL_INVALID_VALUE, "the pointer is null, or the size is 0");
    checkMapFlags(flags);
    enqueue.submit(CL_COMMAND_SVM_MAP, nullptr, isBlocking);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint waitCount, const cl_event* waitList,
                         cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    require(pointer != nullptr, CL_INVALID_VALUE, "the pointer is null");
    enqueue.submit(CL_COMMAND_SVM_UNMAP, nullptr);
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers, const size_t* sizes,
                              cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waitList,
                              cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    require(count > 0 && pointers != nullptr, CL_INVALID_VALUE, "no pointers are given");
    for (cl_uint index = 0; index < count; ++index) {
      enqueue.context().sharedMemory().checkRange(pointers[index], sizes != nullptr ? sizes[index] : 0);
    }
    checkMigrationFlags(flags);
    enqueue.submit(CL_COMMAND_SVM_MIGRATE_MEM, nullptr);
  });
}

}  // extern "C"
}  // namespace weft::icd
