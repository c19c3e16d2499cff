// OpenCL C 3.1, and the extensions whose functions no other file covers.

#include <cmath>
#include <limits>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

TEST(Version, ThreePointOneIsReportedAndBuilds) {
  EXPECT_EQ(info<cl_version>(clGetDeviceInfo, device(), CL_DEVICE_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  const Buffer<int> out(2);
  Kernel(R"(kernel void k(global int* out, local int* none, local int* some) {
              *some = __OPENCL_C_VERSION__ == CL_VERSION_3_1;
              out[0] = *some;
              out[1] = printf("%.0td%.0zu", out - out, (size_t)0);
            })",
         "-cl-std=CL3.1 -Werror")
      .run({1}, out, Local{0}, Local{4});
  EXPECT_EQ(out.read(), (std::vector{1, 0}));
}

TEST(Clock, AdvancesWithinEachWorkItem) {
  const Buffer<cl_long> spans(64);
  Kernel(R"(kernel void k(global long* spans) {
              const ulong start = clock_read_device();
              for (int step = 0; step < 20000; ++step) atomic_inc((global int*)(spans + get_global_id(0)));
              const uint2 end = clock_read_hilo_work_group();
              spans[get_global_id(0)] = upsample(end.hi, end.lo) - start;
            })")
      .run({64, 16}, spans);
  EXPECT_GT(std::ranges::min(spans.read()), 0);
  EXPECT_LT(std::ranges::max(spans.read()), cl_long{1} << 44);
}

TEST(UniformArithmetic, CombinesAcrossAGroup) {
  const Buffer<cl_long> out(5 * 4);
  Kernel(R"(kernel void k(global long* out) {
              const int i = get_local_id(0);
              out[i] = work_group_scan_inclusive_mul((long)i + 2);
              out[4 + i] = work_group_reduce_mul(i + 0.5f) * 16;
              out[8 + i] = work_group_scan_exclusive_and(~(1u << i));
              out[12 + i] = work_group_scan_inclusive_logical_xor(2 * i + 2);
              out[16 + i] = work_group_reduce_or(1ul << 8 * i);
            })",
         "-cl-std=CL3.0")
      .run({4, 4}, out);
  EXPECT_EQ(out.read(), (std::vector<cl_long>{2,   6,          24,         120,        105,        105,      105,
                                              105, 0xffffffff, 0xfffffffe, 0xfffffffc, 0xfffffff8, 1,        0,
                                              1,   0,          0x1010101,  0x1010101,  0x1010101,  0x1010101}));
}

TEST(AsyncCopy, MovesBoxesAndRectangles) {
  const Buffer<short> in(tabulate(64, [](size_t index) -> short { return index; }));
  const Buffer<short> out(12, -1);
  Kernel(R"(kernel void k(global const short* in, global short* out) {
              local short box[9];
              event_t done = async_work_group_copy_3D3D(box, 1, in, 5, 2, 2, 2, 2, 4, 16, 2, 4, 0);
              wait_group_events(1, &done);
              done = async_work_group_copy_2D2D(out, 1, box, 1, 2, 4, 2, 4, 6, 0);
              wait_group_events(1, &done);
            })")
      .run({8, 8}, in, out);
  EXPECT_EQ(out.read(), (std::vector<short>{-1, 5, 6, 9, 10, -1, -1, 21, 22, 25, 26, -1}));
}

TEST(Denormals, AreFlushedOnRequestAndOnlyThere) {
  constexpr const char* kSource = R"(kernel void k(global float* v, float one, float tiny) {
    global float* own = v + 4 * get_global_id(0);
    own[0] *= 0.25f;
    own[1] *= one;
    own[2] = tiny * 0x1p60f;
    own[3] = fma(tiny, 0x1p60f, 0.0f);
  })";
  constexpr float kLeast = std::numeric_limits<float>::min();
  const auto resultWith = [&](const char* options) {
    const Kernel kernel(kSource, options);
    std::vector<float> last;
    // A kernel that has proved brief runs on this thread.
    for (int launch = 0; launch < 3; ++launch) {
      const Buffer<float> values{-kLeast, kLeast / 2, 1, 1};
      kernel.run({1}, values, 1.0F, kLeast / 2);
      last = values.read();
    }
    return last;
  };
  const std::vector<float> flushed = resultWith("-cl-denorms-are-zero");
  EXPECT_EQ(flushed, (std::vector<float>{0, 0, 0, 0}));
  EXPECT_TRUE(std::signbit(flushed[0]));
  const volatile float least = kLeast;
  EXPECT_GT(least / 2, 0);
  EXPECT_EQ(resultWith(""), (std::vector<float>{-kLeast / 4, kLeast / 2, kLeast * 0x1p59F, kLeast * 0x1p59F}));
}

}  // namespace
}  // namespace weft::test
