// cl_intel_unified_shared_memory.

#include <CL/cl_ext.h>

#include <future>

#include "conformance/api/helpers.h"

#define EXTENSION(name) reinterpret_cast<decltype(&(name))>(clGetExtensionFunctionAddressForPlatform(platform(), #name))

namespace weft::test {
namespace {

constexpr size_t kCount = 100;
constexpr size_t kBytes = kCount * sizeof(cl_uint);

using Properties = std::vector<cl_mem_properties_intel>;

class UnifiedMemory : public testing::Test {
 protected:
  cl_uint* allocate(cl_uint type, cl_device_id on = device(), const Properties& properties = {0}, size_t bytes = kBytes,
                    cl_uint alignment = 0) {
    cl_int code = CL_SUCCESS;
    const auto onDevice =
        type == CL_MEM_TYPE_DEVICE_INTEL ? EXTENSION(clDeviceMemAllocINTEL) : EXTENSION(clSharedMemAllocINTEL);
    void* pointer = type == CL_MEM_TYPE_HOST_INTEL
                        ? EXTENSION(clHostMemAllocINTEL)(context(), properties.data(), bytes, alignment, &code)
                        : onDevice(context(), on, properties.data(), bytes, alignment, &code);
    check(code);
    allocations_.push_back(pointer);
    return static_cast<cl_uint*>(pointer);
  }

  void TearDown() override {
    for (void* pointer : allocations_) {
      EXTENSION(clMemFreeINTEL)(context(), pointer);
    }
  }

  template <typename T>
  static T ask(const void* pointer, cl_mem_info_intel query) {
    return info<T>(EXTENSION(clGetMemAllocInfoINTEL), context(), pointer, query);
  }

 private:
  std::vector<void*> allocations_;
};

TEST_F(UnifiedMemory, OfEveryTypeIsFilledComputedOnAndCopied) {
  for (const cl_uint type : {CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL}) {
    cl_uint* values = allocate(type);
    const cl_uint pattern = 5;
    const Owned fill = enqueueAfter({}, EXTENSION(clEnqueueMemFillINTEL), queue(), values, &pattern, 4, kBytes);
    enqueueAfter({}, EXTENSION(clEnqueueMemsetINTEL), queue(), values, 1, 4);
    enqueueAfter({}, EXTENSION(clEnqueueMigrateMemINTEL), queue(), values, kBytes, 0);
    enqueueAfter({}, EXTENSION(clEnqueueMemAdviseINTEL), queue(), values, kBytes, 0);
    const Kernel kernel(kStep);
    check(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, values + 2));
    kernel.set(1, 1);
    kernel.enqueue({kCount - 2});
    std::vector<cl_uint> got(kCount);
    const Owned copy = enqueueAfter({}, EXTENSION(clEnqueueMemcpyINTEL), queue(), CL_TRUE, got.data(), values, kBytes);

    std::vector<cl_uint> expected{0x01010101, 5};
    expected.resize(kCount, 16);
    EXPECT_EQ(got, expected);
    EXPECT_EQ(ask<cl_uint>(values, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(info<cl_command_type>(clGetEventInfo, fill, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MEMFILL_INTEL);
    EXPECT_EQ(info<cl_command_type>(clGetEventInfo, copy, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MEMCPY_INTEL);
  }
}

TEST_F(UnifiedMemory, IsReachedThroughPointersInABuffer) {
  cl_uint* values = allocate(CL_MEM_TYPE_SHARED_INTEL);
  const Kernel kernel("kernel void k(global ulong* to) { ((global uint*)*to)[get_global_id(0)] = get_global_id(0); }");
  const cl_bool yes = CL_TRUE;
  check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof yes, &yes));
  check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof(void*), static_cast<void*>(&values)));
  kernel.run({kCount}, Buffer<uintptr_t>({reinterpret_cast<uintptr_t>(values)}));
  EXPECT_EQ(std::vector(values, values + kCount), counting(kCount));
}

TEST_F(UnifiedMemory, IsDescribedFromAnyPointerIntoIt) {
  const cl_mem_alloc_flags_intel flags = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_uint* values = allocate(CL_MEM_TYPE_SHARED_INTEL, device(), {CL_MEM_ALLOC_FLAGS_INTEL, flags, 0});
  const cl_uint* last = values + kCount - 1;
  EXPECT_EQ(ask<void*>(last, CL_MEM_ALLOC_BASE_PTR_INTEL), values);
  EXPECT_EQ(ask<size_t>(last, CL_MEM_ALLOC_SIZE_INTEL), kBytes);
  EXPECT_EQ(ask<cl_device_id>(last, CL_MEM_ALLOC_DEVICE_INTEL), device());
  EXPECT_EQ(ask<cl_mem_alloc_flags_intel>(last, CL_MEM_ALLOC_FLAGS_INTEL), flags);
  EXPECT_EQ(ask<cl_uint>(last + 1, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
  EXPECT_EQ(ask<void*>(last + 1, CL_MEM_ALLOC_BASE_PTR_INTEL), nullptr);
  EXPECT_EQ(ask<cl_device_id>(allocate(CL_MEM_TYPE_SHARED_INTEL, nullptr), CL_MEM_ALLOC_DEVICE_INTEL), nullptr);
}

TEST_F(UnifiedMemory, ChecksAnAllocation) {
  const auto codeWith = [&](auto... arguments) { return codeOf([&] { allocate(arguments...); }); };
  const auto flags = [](cl_mem_properties_intel value) { return Properties{CL_MEM_ALLOC_FLAGS_INTEL, value, 0}; };
  constexpr cl_uint kOnHost = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  constexpr cl_uint kOnDevice = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
  EXPECT_EQ(codeWith(CL_MEM_TYPE_DEVICE_INTEL, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_HOST_INTEL, nullptr, Properties{0x7777, 0, 0}), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_HOST_INTEL, nullptr, flags(kOnHost)), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_SHARED_INTEL, nullptr, flags(kOnHost | kOnDevice)), CL_INVALID_PROPERTY);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_HOST_INTEL, nullptr, flags(0), 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_HOST_INTEL, nullptr, flags(0), SIZE_MAX), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeWith(CL_MEM_TYPE_HOST_INTEL, nullptr, flags(0), kBytes, 24), CL_INVALID_VALUE);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(allocate(CL_MEM_TYPE_HOST_INTEL, nullptr, flags(0), kBytes, 8192)) % 8192, 0);
}

TEST_F(UnifiedMemory, ChecksTheRangeOfACommand) {
  cl_uint* values = allocate(CL_MEM_TYPE_DEVICE_INTEL);
  const auto copy = EXTENSION(clEnqueueMemcpyINTEL);
  EXPECT_EQ(enqueueCode(copy, queue(), CL_TRUE, values + 1, values, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(enqueueCode(copy, queue(), CL_TRUE, values, nullptr, 0), CL_INVALID_VALUE);
  EXPECT_EQ(enqueueCode(EXTENSION(clEnqueueMemsetINTEL), queue(), values + 1, 0, kBytes), CL_INVALID_VALUE);
}

TEST_F(UnifiedMemory, IsFreedOnlyFromItsStartAndOnlyOnce) {
  const auto free = EXTENSION(clMemFreeINTEL);
  cl_uint* values = allocate(CL_MEM_TYPE_HOST_INTEL);
  void* foreign = clSVMAlloc(context(), CL_MEM_READ_WRITE, kBytes, 0);
  EXPECT_EQ(free(context(), nullptr), CL_SUCCESS);
  EXPECT_EQ(free(context(), foreign), CL_INVALID_VALUE);
  EXPECT_EQ(free(context(), values + 1), CL_INVALID_VALUE);
  EXPECT_EQ(free(newContext(), values), CL_INVALID_VALUE);
  EXPECT_EQ(free(context(), values), CL_SUCCESS);
  EXPECT_EQ(free(context(), values), CL_INVALID_VALUE);
  clSVMFree(context(), foreign);
}

TEST_F(UnifiedMemory, ABlockingFreeWaitsForCommandsThatMayUseIt) {
  const Program program("kernel void k(global uint* v) {}");
  const Buffer<cl_uint> other(kCount);
  const std::vector<std::function<Owned<cl_event>(cl_uint*, cl_event)>> commands{
      [](cl_uint* values, cl_event gate) {
        return enqueueAfter({gate}, EXTENSION(clEnqueueMemsetINTEL), newQueue(), values + 1, 0, 4);
      },
      [&](cl_uint* values, cl_event gate) {
        return enqueueAfter({gate}, clEnqueueWriteBuffer, queue(), other, CL_FALSE, 0, kBytes, values);
      },
      [&](cl_uint* values, cl_event gate) {
        const Kernel kernel(program);
        check(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, values + 2));
        return kernel.enqueue({1}, queue(), {gate});
      },
      [&](cl_uint* /*values*/, cl_event gate) {
        const Kernel kernel(program);
        const cl_bool yes = CL_TRUE;
        check(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes, &yes));
        return kernel.bind(other).enqueue({1}, queue(), {gate});
      }};
  for (const auto& enqueue : commands) {
    cl_uint* values = allocate(CL_MEM_TYPE_DEVICE_INTEL);
    const Owned gate = newUserEvent();
    const Owned command = enqueue(values, gate);
    auto freeing = std::async(std::launch::async, EXTENSION(clMemBlockingFreeINTEL), context(), values);
    EXPECT_EQ(freeing.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(freeing.get(), CL_SUCCESS);
    EXPECT_EQ(statusOf(command), CL_COMPLETE);
    EXPECT_EQ(ask<cl_uint>(values, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
  }
}

TEST_F(UnifiedMemory, ABlockingFreeWaitsForNoOtherCommand) {
  const Buffer<cl_uint> buffer(kCount);
  const Owned gate = newUserEvent();
  enqueueAfter({gate}, EXTENSION(clEnqueueMemsetINTEL), queue(), allocate(CL_MEM_TYPE_DEVICE_INTEL), 0, kBytes);
  const Owned launch = Kernel(kStep).bind(buffer, 1).enqueue({kCount});
  EXPECT_EQ(EXTENSION(clMemBlockingFreeINTEL)(context(), allocate(CL_MEM_TYPE_DEVICE_INTEL)), CL_SUCCESS);
  EXPECT_GT(statusOf(launch), CL_RUNNING);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(queue()));
}

}  // namespace
}  // namespace weft::test
