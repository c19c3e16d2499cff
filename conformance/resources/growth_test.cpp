// Creating and releasing objects leaves nothing behind. GROWTH_PROGRAMS says how many programs are built.

#include <malloc.h>

#include <fstream>
#include <functional>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr int kCycles = 100'000;
constexpr int kMostRounds = 4;
/// Less than a byte for each cycle. The allocator's caches for each thread count as in use.
constexpr int64_t kSlackBytes = 96 << 10;
constexpr const char* kSource = "kernel void k(global int* out) { *out = VALUE; }";

int64_t heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/// Generated code is mapped, not taken from the heap.
int64_t executableBytes() {
  std::ifstream maps("/proc/self/maps");
  int64_t total = 0;
  for (std::string range, rights, rest; maps >> range >> rights && std::getline(maps, rest);) {
    const uint64_t end = std::stoull(range.substr(range.find('-') + 1), nullptr, 16);
    total += rights[2] == 'x' ? end - std::stoull(range, nullptr, 16) : 0;
  }
  return total;
}

void expectNoGrowth(const char* kind, const std::function<void(int)>& cycle, int cycles = kCycles) {
  int index = 0;
  const auto repeat = [&](int times) {
    for (const int end = index + times; index < end; ++index) {
      cycle(index);
    }
  };
  repeat(cycles / 10);
  // A leak shows in every round. A compile in the background, whose time is up to the system, shows in one or two.
  int64_t heap = kSlackBytes;
  int64_t code = kSlackBytes;
  for (int round = 0; round < kMostRounds && std::max(heap, code) >= kSlackBytes; ++round) {
    code = -executableBytes();
    heap = -heapBytes();
    repeat(cycles);
    heap += heapBytes();
    code += executableBytes();
  }
  EXPECT_LT(heap, kSlackBytes) << kind;
  EXPECT_LT(code, kSlackBytes) << kind;
}

TEST(Growth, OfNoKindOfObject) {
  cl_device_id whole = device();
  const Buffer<cl_int> buffer(64);
  const Program program(kSource, "-DVALUE=1");
  const Kernel bound(program);
  bound.bind(buffer);
  const cl_buffer_region region{0, 4};
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc image{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
  const cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};

  expectNoGrowth("context", [&](int) { create(clCreateContext, nullptr, 1, &whole, nullptr, nullptr); });
  expectNoGrowth("queue", [&](int) { create(clCreateCommandQueueWithProperties, context(), whole, nullptr); });
  expectNoGrowth("buffer", [&](int) { Buffer<cl_int>(16); });
  expectNoGrowth("sub-buffer",
                 [&](int) { create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region); });
  expectNoGrowth("image", [&](int) { create(clCreateImage, context(), 0, &format, &image, nullptr); });
  expectNoGrowth("shared memory", [&](int) { clSVMFree(context(), clSVMAlloc(context(), 0, 100, 0)); });
  expectNoGrowth("sampler", [&](int) { create(clCreateSamplerWithProperties, context(), nullptr); });
  expectNoGrowth("kernel", [&](int) { Kernel(program).bind(buffer); });
  expectNoGrowth("launch", [&](int) { Kernel::wait(bound.enqueue({1})); });
  expectNoGrowth("user event", [&](int) {
    const auto event = create(clCreateUserEvent, context());
    check(clSetEventCallback(event, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr));
    check(clSetUserEventStatus(event, CL_COMPLETE));
  });
  if (info<cl_uint>(clGetDeviceInfo, whole, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1) {
    expectNoGrowth("sub-device", [&](int) {
      cl_device_id part = nullptr;
      check(clCreateSubDevices(whole, one, 1, &part, nullptr));
      release(part);
    });
  }
}

TEST(Growth, OfNoProgramsOrTheirCode) {
  const char* programs = std::getenv("GROWTH_PROGRAMS");
  const Buffer<cl_int> buffer(1);
  expectNoGrowth(
      "program",
      [&](int index) {
        Kernel(kSource, "-DVALUE=" + std::to_string(index)).run({1}, buffer);
        ASSERT_EQ(buffer.read()[0], index);
        if (index % 4 == 0) {
          ASSERT_EQ(codeOf([] { Program(kSource, "-DVALUE=undeclared"); }), CL_BUILD_PROGRAM_FAILURE);
        }
      },
      programs != nullptr ? std::stoi(programs) : 150);
}

}  // namespace
}  // namespace weft::test
