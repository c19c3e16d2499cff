// Memory that the host names otherwise than by a handle: cl_ext_buffer_device_address and
// cl_intel_global_variable_access. Both are newer than the system's header.

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

template <typename... Arguments>
cl_int callExtension(const char* name, Arguments... arguments) {
  void* function = clGetExtensionFunctionAddressForPlatform(platform(), name);
  return reinterpret_cast<cl_int (*)(Arguments...)>(function)(arguments...);
}

constexpr cl_mem_properties kFixedAddress[] = {0x5000, CL_TRUE, 0};
constexpr cl_mem_info kAddressQuery = 0x5001;
constexpr cl_kernel_exec_info kDevicePointers = 0x5002;

TEST(DeviceAddresses, ServeAsArgumentsAndAsPointersInMemory) {
  std::vector<cl_uint> values = counting(64);
  const auto buffer = create(clCreateBufferWithProperties, context(), kFixedAddress, CL_MEM_COPY_HOST_PTR, 256,
                             static_cast<void*>(values.data()));
  const auto address = info<cl_ulong>(clGetMemObjectInfo, buffer.get(), kAddressQuery);
  const cl_buffer_region half{128, 128};
  const auto part = create(clCreateSubBuffer, buffer.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &half);
  EXPECT_EQ(info<cl_ulong>(clGetMemObjectInfo, part.get(), kAddressQuery), address + 128);

  const Kernel kernel("kernel void k(global uint* to, global ulong* from) { *to = ((global uint*)*from)[40]; }");
  const Buffer<cl_ulong> pointers({address});
  check(callExtension("clSetKernelArgDevicePointerEXT", kernel.get(), cl_uint{0}, address + 8));
  check(clSetKernelExecInfo(kernel, kDevicePointers, sizeof address, &address));
  kernel.set(1, pointers);
  Kernel::wait(kernel.enqueue({1}));
  check(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, 256, values.data(), 0, nullptr, nullptr));
  EXPECT_EQ(values[2], 40U);
}

TEST(DeviceAddresses, SuitOnlyPointersToGlobalMemory) {
  const Kernel kernel("kernel void k(local int* room, ulong number) {}");
  for (const cl_uint index : {0, 1, 2}) {
    EXPECT_EQ(callExtension("clSetKernelArgDevicePointerEXT", kernel.get(), index, cl_ulong{0}), CL_INVALID_ARG_INDEX);
  }
}

TEST(DeviceAddresses, MustBeAskedForWhenABufferIsMade) {
  EXPECT_EQ(codeOf([] { info<cl_ulong>(clGetMemObjectInfo, Buffer<int>(1).get(), kAddressQuery); }),
            CL_INVALID_OPERATION);
  const cl_mem_properties neither[] = {kFixedAddress[0], 2, 0};
  EXPECT_EQ(creationCode(clCreateBufferWithProperties, context(), neither, 0, 4, nullptr), CL_INVALID_PROPERTY);
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
  EXPECT_EQ(creationCode(clCreateImageWithProperties, context(), kFixedAddress, 0, &format, &shape, nullptr),
            CL_INVALID_PROPERTY);
}

TEST(GlobalVariables, AreReadAndWrittenByName) {
  const Program program("global int pair[2] = {3, 4}; kernel void k() { pair[0] *= pair[1]; }", "-cl-std=CL3.0");
  int value = 10;
  void* const target = &value;
  const void* const source = &value;
  const auto transfer = [&](const char* function, const char* name, size_t offset, auto* place) {
    return callExtension(function, queue(), program.get(), name, cl_bool{CL_TRUE}, sizeof value, offset, place,
                         cl_uint{0}, static_cast<const cl_event*>(nullptr), static_cast<cl_event*>(nullptr));
  };
  check(transfer("clEnqueueWriteGlobalVariableINTEL", "pair", 4, source));
  Kernel(program).run({1});
  check(transfer("clEnqueueReadGlobalVariableINTEL", "pair", 0, target));
  EXPECT_EQ(value, 30);
  EXPECT_EQ(transfer("clEnqueueReadGlobalVariableINTEL", "pair", 5, target), CL_INVALID_VALUE);
  EXPECT_EQ(transfer("clEnqueueReadGlobalVariableINTEL", "other", 0, target), CL_INVALID_ARG_VALUE);

  size_t size = 0;
  void* pointer = nullptr;
  check(callExtension("clGetDeviceGlobalVariablePointerINTEL", device(), program.get(), "pair", &size, &pointer));
  ASSERT_EQ(size, 8U);
  EXPECT_EQ(static_cast<int*>(pointer)[1], 10);
}

}  // namespace
}  // namespace weft::test
