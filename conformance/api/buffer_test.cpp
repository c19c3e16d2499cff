#include <array>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

using Size3 = std::array<size_t, 3>;

TEST(Buffer, ChecksItsFlagsSizeAndPointer) {
  int host = 0;
  const auto codeWith = [](cl_mem_flags flags, size_t size, void* pointer) {
    return creationCode(clCreateBuffer, context(), flags, size, pointer);
  };
  EXPECT_EQ(codeWith(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith(cl_mem_flags{1} << 40, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeWith(0, 4, &host), CL_INVALID_HOST_PTR);
  EXPECT_EQ(codeWith(CL_MEM_COPY_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
}

TEST(Buffer, RangesThatOverflowAreRefused) {
  const Buffer<char> buffer(64);
  std::array<char, 64> host{};
  EXPECT_EQ(enqueueCode(clEnqueueReadBuffer, queue(), buffer, CL_TRUE, SIZE_MAX, 2, host.data()), CL_INVALID_VALUE);
  EXPECT_EQ(enqueueCode(clEnqueueCopyBuffer, queue(), buffer, buffer, 32, 0, SIZE_MAX - 16), CL_INVALID_VALUE);
  EXPECT_EQ(enqueueCode(clEnqueueReadBufferRect, queue(), buffer, CL_TRUE, Size3{0, size_t{1} << 62, 0}.data(),
                        Size3{}.data(), Size3{4, 1, 1}.data(), 4, 0, 0, 0, host.data()),
            CL_INVALID_VALUE);
}

TEST(Buffer, LargeCopiesAndFillsReachEveryByte) {
  constexpr size_t kCount = 1'000'003;
  const Buffer<cl_uint> source(counting(kCount));
  const Buffer<cl_uint> target(2 * kCount);
  const std::array<cl_uint, 2> pattern{7, 9};
  check(enqueueCode(clEnqueueFillBuffer, queue(), target, pattern.data(), 8, 8, 8 * (kCount - 2)));
  check(enqueueCode(clEnqueueCopyBuffer, queue(), source, target, 4, 20, 4 * (kCount - 1)));
  EXPECT_TRUE(target.read() == tabulate(2 * kCount, [&](size_t index) -> cl_uint {
                const bool isFilled = index >= 2 && index < 2 * kCount - 2;
                return index >= 5 && index < kCount + 4 ? index - 4 : isFilled ? pattern[index % 2] : 0;
              }));
}

TEST(Buffer, ARectangleIsReadWithItsPitches) {
  const Buffer<cl_uint> buffer(counting(1000));
  std::vector<cl_uint> host(13);
  check(enqueueCode(clEnqueueReadBufferRect, queue(), buffer, CL_TRUE, Size3{4, 2, 3}.data(), Size3{4, 0, 0}.data(),
                    Size3{8, 2, 2}.data(), 40, 400, 12, 0, host.data()));
  EXPECT_EQ(host, (std::vector<cl_uint>{0, 321, 322, 0, 331, 332, 0, 421, 422, 0, 431, 432, 0}));
}

TEST(Buffer, ACopyOverlapsOnlyIfItsBytesDo) {
  const Buffer<char> buffer(1024);
  const auto copyColumns = [&](size_t from, size_t to) {
    return enqueueCode(clEnqueueCopyBufferRect, queue(), buffer, buffer, Size3{from, 0, 0}.data(),
                       Size3{to, 1, 0}.data(), Size3{4, 8, 1}.data(), 16, 0, 16, 0);
  };
  EXPECT_EQ(copyColumns(0, 4), CL_SUCCESS);
  EXPECT_EQ(copyColumns(0, 3), CL_MEM_COPY_OVERLAP);
  const cl_buffer_region region{256, 256};
  const Owned part = create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  EXPECT_EQ(enqueueCode(clEnqueueCopyBuffer, queue(), buffer, part, 0, 0, 256), CL_SUCCESS);
  EXPECT_EQ(enqueueCode(clEnqueueCopyBuffer, queue(), buffer, part, 1, 0, 256), CL_MEM_COPY_OVERLAP);
}

TEST(Buffer, MappingGivesTheHostsOwnMemory) {
  std::vector<cl_uint> host = counting(64);
  const Owned buffer = create(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 256, host.data());
  void* mapped = clEnqueueMapBuffer(queue(), buffer, CL_TRUE, CL_MAP_READ, 40, 8, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[10]);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
  EXPECT_EQ(enqueueCode(clEnqueueUnmapMemObject, queue(), buffer, mapped), CL_SUCCESS);
  EXPECT_EQ(enqueueCode(clEnqueueUnmapMemObject, queue(), buffer, mapped), CL_INVALID_VALUE);
}

TEST(Buffer, HostMemoryNeedNotBeAlignedForVectors) {
  std::vector<cl_uint> host = counting(1 + 16 * 32);
  const Owned buffer = create(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, 64 * 32, &host[1]);
  Kernel("kernel void k(global uint16* v) { v[get_global_id(0)] *= 2; }").run({32}, buffer);
  EXPECT_EQ(host, tabulate(host.size(), [](size_t index) -> cl_uint { return 2 * index; }));
}

TEST(SubBuffer, InheritsFlagsAndCannotWidenThem) {
  const Owned parent = create(clCreateBuffer, context(), CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 1024, nullptr);
  const auto codeWith = [&](cl_mem_flags flags, cl_buffer_region region) {
    return creationCode(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(codeWith(CL_MEM_READ_WRITE, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith(CL_MEM_HOST_WRITE_ONLY, {0, 4}), CL_INVALID_VALUE);
  EXPECT_EQ(codeWith(CL_MEM_HOST_NO_ACCESS, {0, 4}), CL_SUCCESS);
  EXPECT_EQ(codeWith(0, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(codeWith(0, {896, 129}), CL_INVALID_VALUE);

  const cl_buffer_region region{128, 4};
  const Owned part = create(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS), CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);
  EXPECT_EQ(enqueueCode(clEnqueueWriteBuffer, queue(), part, CL_TRUE, 0, 4, &region), CL_INVALID_OPERATION);
}

TEST(SharedMemory, AKernelFollowsPointersIntoAnyOfTheHostsMemory) {
  struct Node {
    Node* next;
    cl_long value;
  };
  Node last{nullptr, 100};
  const auto middle = std::make_unique<Node>(Node{&last, 20});
  auto* first = static_cast<Node*>(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof(Node), 4096));
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(first) % 4096, 0);
  *first = {middle.get(), 3};
  const Kernel kernel(R"(typedef struct Node { global struct Node* next; long value; } Node;
    kernel void k(global Node* list) { for (global Node* node = list->next; node; node = node->next) list->value += node->value; })",
                      "-cl-std=CL3.0");
  check(clSetKernelArgSVMPointer(kernel, 0, first));
  kernel.run({1});
  EXPECT_EQ(first->value, 123);
  void* freed = first;
  Kernel::wait(enqueueAfter({}, clEnqueueSVMFree, queue(), 1, &freed, nullptr, nullptr));
}

TEST(SharedMemory, ChecksItsArguments) {
  EXPECT_EQ(clSVMAlloc(context(), CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), 0, 4, 3), nullptr);
  EXPECT_EQ(clSVMAlloc(context(), 0, 0, 0), nullptr);
  void* small = clSVMAlloc(context(), 0, 4, 0);
  EXPECT_EQ(creationCode(clCreateBuffer, context(), CL_MEM_COPY_HOST_PTR, 8, small), CL_INVALID_BUFFER_SIZE);
  clSVMFree(context(), small);
  std::array<cl_uint, 4> host{};
  EXPECT_EQ(enqueueCode(clEnqueueSVMMemcpy, queue(), CL_TRUE, &host[1], host.data(), 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(enqueueCode(clEnqueueSVMMemFill, queue(), host.data(), host.data(), 3, 12), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test
