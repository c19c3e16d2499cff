// cl_intel_subgroups, with its forms for other types and for local memory.

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr size_t kSize = 16;
constexpr size_t kCount = 2 * kSize;

Kernel kernelOf(const std::string& parameters, const std::string& body, const std::string& options = "") {
  return Kernel("__attribute__((intel_reqd_sub_group_size(16))) kernel void k(" + parameters +
                    ") { const int i = get_global_id(0), own = get_sub_group_id(); " + body + " }",
                options);
}

void expectEach(const std::string& expression, auto make, const std::string& options = "") {
  const Buffer<int> results(kCount);
  kernelOf("global int* out", "out[i] = " + expression + ";", options).run({kCount, kCount}, results);
  EXPECT_EQ(results.read(), tabulate(kCount, [&](int i) -> int { return make(i); })) << expression;
}

TEST(IntelSubGroups, ShuffleInEachLanguage) {
  for (const char* options : {"", "-cl-std=CL3.0", "-cl-std=CLC++2021"}) {
    expectEach(
        "intel_sub_group_shuffle((float3)(0, (float)i, 0), 15u - i % 16).y", [](int i) { return i ^ 15; }, options);
  }
  expectEach("intel_sub_group_shuffle_xor((long)i << 32, 3) >> 32", [](int i) { return i ^ 3; });
}

TEST(IntelSubGroups, ShiftsReachIntoASecondValue) {
  expectEach("intel_sub_group_shuffle_down((char)i, (char)(i + 50), 5)",
             [](int i) { return i % 16 < 11 ? i + 5 : i - 11 + 50; });
  expectEach("intel_sub_group_shuffle_up((ushort2)(i + 50), (ushort2)i, i % 4 + 2).y",
             [](int i) { return i - (i % 4 + 2) + (i % 16 >= i % 4 + 2 ? 0 : 16 + 50); });
}

TEST(IntelSubGroups, CombineSmallIntegers) {
  expectEach("intel_sub_group_reduce_add((uchar)100)", [](int) { return 1600 % 256; });
  expectEach("intel_sub_group_scan_exclusive_min((short)-i)", [](int i) { return i % 16 == 0 ? 32767 : 1 - i; });
  expectEach("intel_sub_group_broadcast((char)-i, 2)", [](int i) { return -(i / 16 * 16 + 2); });
}

template <typename T>
void expectBlocksMoved(const std::string& type, const std::string& suffix) {
  const Buffer<T> values(tabulate(4 * kCount, [](size_t index) { return static_cast<T>(index); }));
  kernelOf("global T* v, local T* s",
           "intel_sub_group_block_write" + suffix + "4(s + own * 64, intel_sub_group_block_read" + suffix +
               "4(v + own * 64).wzyx); barrier(CLK_LOCAL_MEM_FENCE);"
               "for (int part = 0; part < 64; part += 16) intel_sub_group_block_write" +
               suffix + "(v + own * 64 + part, intel_sub_group_block_read" + suffix + "(s + 64 - own * 64 + part));",
           "-DT=" + type)
      .run({kCount, kCount}, values, Local{4 * kCount * sizeof(T)});
  EXPECT_EQ(values.read(), tabulate(4 * kCount, [](size_t index) { return static_cast<T>(index ^ 0b111'0000); }));
}

TEST(IntelSubGroups, ComponentsOfABlockLieASubGroupApart) {
  expectBlocksMoved<cl_uchar>("uchar", "_uc");
  expectBlocksMoved<cl_ushort>("ushort", "_us");
  expectBlocksMoved<cl_uint>("uint", "");
  expectBlocksMoved<cl_ulong>("ulong", "_ul");
}

TEST(IntelSubGroups, BlocksOfAnImageAreReadUpToItsEdgeAndWrittenWithinIt) {
  constexpr int kWidth = 12;
  constexpr int kHeight = 3;
  const auto texel = [](int x, int y) -> cl_uint { return 0x01010101 * (16 * y + x) + 0x40000000; };
  std::vector<cl_uint> texels =
      tabulate(size_t{kWidth} * kHeight, [&](int at) { return texel(at % kWidth, at / kWidth); });
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = kWidth, .image_height = kHeight};
  const auto from =
      create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, static_cast<void*>(texels.data()));
  const auto to =
      create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, static_cast<void*>(texels.data()));
  const Buffer<cl_uint> seen(3 * kSize);
  kernelOf("read_only image2d_t from, write_only image2d_t to, global uint* seen", R"(
    vstore2(intel_sub_group_block_read2(from, (int2)(-8, 2)), i, seen);
    seen[32 + i] = intel_sub_group_block_read_us(from, (int2)(2, 1));
    intel_sub_group_block_write2(to, (int2)(8, -1), (uint2)(7, i));)")
      .run({kSize, kSize}, from, to, seen);
  EXPECT_EQ(seen.read(), tabulate(3 * kSize, [&](int at) {
              return at < 32 ? texel(std::clamp(at / 2 - 2, 0, kWidth - 1), 2)
                             : texel((at - 31) / 2, 1) >> (at - 31) % 2 * 16 & 0xffff;
            }));

  const size_t origin[3] = {};
  const size_t region[] = {kWidth, kHeight, 1};
  check(clEnqueueReadImage(queue(), to, CL_TRUE, origin, region, 0, 0, texels.data(), 0, nullptr, nullptr));
  EXPECT_EQ(texels, tabulate(texels.size(), [&](int at) -> cl_uint {
              return at >= 2 && at < kWidth ? at - 2 : texel(at % kWidth, at / kWidth);
            }));
}

TEST(IntelSubGroups, AProgramMayDefineItsOwn) {
  const Buffer<int> result(1);
  Kernel(
      "int intel_sub_group_shuffle(int x, int y) { return x + y; }"
      "kernel void k(global int* out) { *out = intel_sub_group_shuffle(3, 4); }")
      .run({1}, result);
  EXPECT_EQ(result.read().front(), 7);
}

}  // namespace
}  // namespace weft::test
