// Programs, kernels and the checks on a launch.

#include <array>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

cl_uint stepOf(const Kernel& kernel) {
  const Buffer<cl_uint> values{5};
  kernel.run({1}, values, 2);
  return values.read()[0];
}

Owned<cl_program> fromBinary(const std::vector<unsigned char>& binary) {
  const unsigned char* bytes = binary.data();
  return create(clCreateProgramWithBinary, context(), 1, std::array{device()}.data(), std::array{binary.size()}.data(),
                &bytes, nullptr);
}

Program built(const Owned<cl_program>& program) {
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  return Program(program);
}

Owned<cl_program> compiled(const std::string& source) {
  Owned program = programFrom(source);
  const Owned header = programFrom("#define FACTOR 3");
  const char* name = "folder/factor.h";
  check(clCompileProgram(program, 0, nullptr, nullptr, 1, std::array{header.get()}.data(), &name, nullptr, nullptr));
  return program;
}

Owned<cl_program> linked(const std::vector<cl_program>& inputs, const char* options = nullptr) {
  return create(clLinkProgram, context(), 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr);
}

TEST(Program, AFailedBuildCallsBackAndLeavesALog) {
  const Owned program = programFrom("kernel void k() {\n  int x = mistake;\n}");
  EXPECT_EQ(clGetProgramInfo(program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, 0, nullptr, nullptr),
            CL_INVALID_PROGRAM_EXECUTABLE);
  int calls = 0;
  const auto count = [](cl_program, void* total) { ++*static_cast<int*>(total); };
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, nullptr, count, &calls), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(info<cl_build_status>(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_NE(buildLog(program).find(":2:11"), std::string::npos) << buildLog(program);
  EXPECT_NE(buildLog(program).find("int x = mistake;"), std::string::npos);
}

TEST(Program, StringsAsFilesGiveThemAreJoined) {
  constexpr char kFirst[] = "\xEF\xBB\xBF#define TWO 2\r\n";
  std::array strings{&kFirst[0], "\xEF\xBB\xBFkernel void k(global uint* v, uint n) { *v = *v * n ",
                     "+ TWO; } cut off"};
  const std::array<size_t, 3> lengths{sizeof kFirst, 0, 8};
  EXPECT_EQ(stepOf(Kernel(built(create(clCreateProgramWithSource, context(), 3, strings.data(), lengths.data())))), 12);
}

TEST(Program, CannotBeBuiltAgainWhileItHasKernels) {
  const Program program(kStep);
  EXPECT_EQ(codeOf([&, kernel = Kernel(program)] { built(program); }), CL_INVALID_OPERATION);
  EXPECT_EQ(stepOf(Kernel(built(program))), 17);
}

TEST(Program, ABinaryRunsUnlessItIsDamaged) {
  std::vector<unsigned char> binary = binaryOf(Program(kStep));
  EXPECT_EQ(creationCode(clCreateKernel, fromBinary(binary), "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(stepOf(Kernel(built(fromBinary(binary)))), 17);
  binary[binary.size() / 2] ^= 1;
  EXPECT_EQ(codeOf([&] { fromBinary(binary); }), CL_INVALID_BINARY);
}

TEST(Program, LinksObjectsAndLibraries) {
  const Owned library =
      linked({compiled("#include \"folder/factor.h\"\nuint scale(uint x) { return x * FACTOR; }")}, "-create-library");
  EXPECT_EQ(info<cl_uint>(clGetProgramBuildInfo, library, device(), CL_PROGRAM_BINARY_TYPE),
            CL_PROGRAM_BINARY_TYPE_LIBRARY);
  const Owned user = compiled("uint scale(uint); kernel void k(global uint* v, uint n) { *v = scale(*v) + n; }");
  EXPECT_EQ(stepOf(Kernel(Program(linked({user, fromBinary(binaryOf(library))})))), 17);

  cl_int code = CL_SUCCESS;
  const Owned failed(
      clLinkProgram(context(), 0, nullptr, nullptr, 1, std::array{user.get()}.data(), nullptr, nullptr, &code));
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(buildLog(failed).find("scale"), std::string::npos);
  EXPECT_EQ(codeOf([&] { linked({user, programFrom(kStep)}); }), CL_INVALID_OPERATION);
  EXPECT_EQ(codeOf([&] { linked({user}, "-create-library -cl-std=CL1.2 -D N=1 -w"); }), CL_SUCCESS);
  EXPECT_EQ(codeOf([&] { linked({user}, "-no-such-option"); }), CL_INVALID_LINKER_OPTIONS);
}

TEST(Kernel, ChecksItsArguments) {
  const Kernel kernel("kernel void k(global int* buffer, local int* shared, short value) {}");
  const short value = 0;
  EXPECT_EQ(clSetKernelArg(kernel, 3, sizeof value, &value), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof value, &value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof value, &value), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(kernel, 1, 0, nullptr), CL_SUCCESS);
  EXPECT_EQ(clSetKernelArg(kernel, 2, sizeof value, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(codeOf([&] { kernel.set(2, 0); }), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(codeOf([&] { kernel.run({1}, cl_mem{}, Local{4}); }), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(codeOf([&] { kernel.run({1}, cl_mem{}, Local{SIZE_MAX}, value); }), CL_OUT_OF_RESOURCES);
  const auto most = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE);
  EXPECT_EQ(codeOf([&] { kernel.run({1}, cl_mem{}, Local{most}, value); }), CL_SUCCESS);
}

TEST(Kernel, ACloneHasItsOwnCopyOfTheArguments) {
  const Kernel kernel(kStep);
  const Buffer<cl_uint> values{1};
  const Owned clone = create(clCloneKernel, kernel.bind(values, 4));
  kernel.set(1, 100);
  check(enqueueCode(clEnqueueTask, queue(), clone));
  EXPECT_EQ(values.read()[0], 7);
}

TEST(Kernel, DescribesItsArguments) {
  const Kernel kernel("kernel void k(global const float4* restrict points) {}", "-cl-kernel-arg-info");
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "points");
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  EXPECT_EQ(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
            CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, Kernel(kStep), 0, CL_KERNEL_ARG_NAME), "v");
}

TEST(Launch, ChecksItsRange) {
  const auto codeWith = [kernel = Kernel("kernel void k() {}")](const Range& range) {
    return codeOf([&] { kernel.run(range); });
  };
  EXPECT_EQ(codeWith({{1, 1, 1, 1}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(codeWith({10, 4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(codeWith({10, 0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(codeWith({{128, 128}, {128, 128}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(codeWith({8192, 8192}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(codeWith({.global = 2, .offset = SIZE_MAX}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(codeWith({{size_t{1} << 32, size_t{1} << 32}}), CL_INVALID_GLOBAL_WORK_SIZE);
}

TEST(Launch, UsesTheLocalSizeThatTheKernelRequires) {
  const Kernel kernel(
      "__attribute__((reqd_work_group_size(6, 1, 1))) kernel void k(global int* n) { *n = get_num_groups(0); }");
  const Buffer<int> groups(1);
  EXPECT_EQ(codeOf([&] { kernel.run({24, 4}, groups); }), CL_INVALID_WORK_GROUP_SIZE);
  kernel.run({24}, groups);
  EXPECT_EQ(groups.read()[0], 4);
}

TEST(Launch, CountsARequiredSizeAlongAnAxisThatItLacks) {
  const std::string source =
      "__attribute__((reqd_work_group_size(8, 4, 1))) kernel void k(global int* n) { atomic_inc(n); }";
  const Buffer<int> items(1);
  const Kernel uniform(source);
  EXPECT_EQ(codeOf([&] { uniform.run({16}, items); }), CL_INVALID_WORK_GROUP_SIZE);
  Kernel(source, "-cl-std=CL3.0").run({16}, items);
  EXPECT_EQ(items.read()[0], 16);
  const size_t subGroups = 4;
  size_t size = 1;
  check(clGetKernelSubGroupInfo(uniform, device(), CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof subGroups,
                                &subGroups, sizeof size, &size, nullptr));
  EXPECT_EQ(size, 0);
}

}  // namespace
}  // namespace weft::test
