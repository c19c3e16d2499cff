// Sub-devices.

#include <CL/cl_ext.h>

#include <set>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

using Partition = std::vector<cl_device_partition_property>;

std::vector<Owned<cl_device_id>> divide(const Partition& partition, cl_device_id whole = device()) {
  cl_uint count = 0;
  check(clCreateSubDevices(whole, partition.data(), 0, nullptr, &count));
  std::vector<cl_device_id> handles(count);
  check(clCreateSubDevices(whole, partition.data(), count, handles.data(), nullptr));
  return tabulate(count, [&](size_t index) { return Owned(handles[index]); });
}

cl_device_partition_property unitsOf(cl_device_id part) {
  return info<cl_uint>(clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS);
}

TEST(SubDevice, HasTheUnitsThatWereAskedFor) {
  const Partition partition{CL_DEVICE_PARTITION_BY_COUNTS, 1, unitsOf(device()) - 1, 0, 0};
  const auto parts = divide(partition);
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(unitsOf(parts[0]), 1);
  EXPECT_EQ(unitsOf(parts[1]), unitsOf(device()) - 1);
  EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), device());
  EXPECT_EQ(infoList<cl_device_partition_property>(clGetDeviceInfo, parts[1], CL_DEVICE_PARTITION_TYPE), partition);
}

TEST(SubDevice, HasAUuidOfItsOwnThatLasts) {
  const auto uuidOf = [](cl_device_id part) { return infoList<cl_uchar>(clGetDeviceInfo, part, CL_DEVICE_UUID_KHR); };
  const Partition singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  const auto parts = divide(singly);
  EXPECT_EQ(uuidOf(device()).size(), CL_UUID_SIZE_KHR);
  EXPECT_EQ((std::set{uuidOf(device()), uuidOf(parts[0]), uuidOf(parts[1])}.size()), 3);
  EXPECT_EQ(uuidOf(divide(singly)[1]), uuidOf(parts[1]));
}

TEST(SubDevice, ChecksThePartition) {
  const auto codeWith = [](const Partition& partition) { return codeOf([&] { divide(partition); }); };
  EXPECT_EQ(codeWith({CL_DEVICE_PARTITION_EQUALLY, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith({CL_DEVICE_PARTITION_EQUALLY, unitsOf(device()), 0}), CL_DEVICE_PARTITION_FAILED);
  EXPECT_EQ(codeWith({CL_DEVICE_PARTITION_BY_COUNTS, unitsOf(device()), 1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(codeWith({CL_DEVICE_PARTITION_EQUALLY, unitsOf(device()) + 1, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(codeWith({CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(codeWith({0x7777, 1, 0}), CL_INVALID_VALUE);
}

TEST(SubDevice, RunsAProgramBuiltForItsParentWhileItsSiblingIsBusy) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const Owned shared = newContext({parts[0], parts[1], device()});
  const Owned program = programFrom(R"(kernel void k(volatile global uint* turn, uint mine) {
    while (*turn != mine) {}
    *turn = mine + 1;
  })",
                                    shared);
  cl_device_id parent = device();
  check(clBuildProgram(program, 1, &parent, nullptr, nullptr, nullptr));
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, parts[1], CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);

  cl_uint turn = 0;
  const Owned buffer = create(clCreateBuffer, shared, CL_MEM_USE_HOST_PTR, sizeof turn, &turn);
  const Kernel kernel{Program(program)};
  const Owned second = kernel.bind(buffer, 1).enqueue({1}, create(clCreateCommandQueue, shared, parts[0], 0));
  kernel.bind(buffer, 0).enqueue({1}, create(clCreateCommandQueue, shared, parts[1], 0));
  Kernel::wait(second);
  EXPECT_EQ(turn, 2);
}

TEST(SubDevice, KeepsItsOwnBuildWhenItsParentGetsOne) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const Owned shared = newContext({parts[0], device()});
  const Owned program = programFrom("kernel void k(global int* out) { *out = VALUE; }", shared);
  check(clBuildProgram(program, 1, std::array{parts[0].get()}.data(), "-DVALUE=1", nullptr, nullptr));
  check(clBuildProgram(program, 1, std::array{device()}.data(), "-DVALUE=2", nullptr, nullptr));
  int value = 0;
  const Owned buffer = create(clCreateBuffer, shared, CL_MEM_USE_HOST_PTR, sizeof value, &value);
  Kernel::wait(Kernel(Program(program)).bind(buffer).enqueue({1}, create(clCreateCommandQueue, shared, parts[0], 0)));
  EXPECT_EQ(value, 1);
}

TEST(SubDevice, WithABinaryOfItsOwnShowsItsParentsBuild) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const std::vector<unsigned char> binary = binaryOf(Program("kernel void k() {}"));
  const Owned program = create(
      clCreateProgramWithBinary, newContext({device(), parts[0]}), 2, std::array{device(), parts[0].get()}.data(),
      std::array{binary.size(), binary.size()}.data(), std::array{binary.data(), binary.data()}.data(), nullptr);
  check(clBuildProgram(program, 1, std::array{device()}.data(), "", nullptr, nullptr));
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, parts[0], CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
}

TEST(SubDevice, IsBuiltFromItsOwnBinary) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const Owned shared = newContext({device(), parts[0]});
  const std::vector<unsigned char> parents = binaryOf(Program("kernel void k(global int* out) { *out = 1; }"));
  const std::vector<unsigned char> own = binaryOf(Program("kernel void k(global int* out) { *out = 2; }"));
  const Owned program =
      create(clCreateProgramWithBinary, shared, 2, std::array{device(), parts[0].get()}.data(),
             std::array{parents.size(), own.size()}.data(), std::array{parents.data(), own.data()}.data(), nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  int value = 0;
  const Owned buffer = create(clCreateBuffer, shared, CL_MEM_USE_HOST_PTR, sizeof value, &value);
  Kernel::wait(Kernel(Program(program)).bind(buffer).enqueue({1}, create(clCreateCommandQueue, shared, parts[0], 0)));
  EXPECT_EQ(value, 2);
}

TEST(SubDevice, EachHasTheLogOfALinkThatFails) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const Owned shared = newContext({parts[0], parts[1]});
  const Owned object = programFrom("void absent(); kernel void k() { absent(); }", shared);
  check(clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  cl_int code = 0;
  const Owned linked(
      clLinkProgram(shared, 0, nullptr, "", 1, std::array{object.get()}.data(), nullptr, nullptr, &code));
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, linked, parts[1], CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
}

TEST(SubDevice, RunsAndDescribesAKernelByItsOwnOptions) {
  const auto parts = divide({CL_DEVICE_PARTITION_EQUALLY, 1, 0});
  const Owned shared = newContext({parts[0], parts[1]});
  const Owned program = programFrom(
      "__attribute__((reqd_work_group_size(WIDTH, 1, 1))) kernel void k(global int* out) { *out = get_local_size(0); }",
      shared);
  check(clBuildProgram(program, 1, std::array{parts[0].get()}.data(), "-DWIDTH=16", nullptr, nullptr));
  check(clBuildProgram(program, 1, std::array{parts[1].get()}.data(), "-DWIDTH=64 -g", nullptr, nullptr));
  const Kernel kernel{Program(program)};
  EXPECT_EQ(info<size_t>(clGetKernelWorkGroupInfo, kernel, parts[1], CL_KERNEL_WORK_GROUP_SIZE), 64);
  int width = 0;
  const Owned buffer = create(clCreateBuffer, shared, CL_MEM_USE_HOST_PTR, sizeof width, &width);
  Kernel::wait(kernel.bind(buffer).enqueue({64}, create(clCreateCommandQueue, shared, parts[1], 0)));
  EXPECT_EQ(width, 64);
}

}  // namespace
}  // namespace weft::test
