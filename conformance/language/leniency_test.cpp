// What programs do because other compilers let them, and corners of the language that Clang needs help with.

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

TEST(Assembly, WithoutInstructionsPassesItsOperandsThrough) {
  const Buffer<int> out(3 * 16);
  Kernel(R"(kernel void k(global int* out) {
              const int i = get_global_id(0);
              int whole = i + 1, copy, kept = 7;
              float real = i * 2;
              __asm__ volatile("" : "+r"(whole), "+r"(real), "+m"(kept) : "r"(out) : "memory");
              __asm__(" " : "=r"(copy) : "0"(whole));
              __asm__ volatile("");
              vstore3((int3)(copy, real, kept), i, out);
            })")
      .run({16}, out);
  EXPECT_EQ(out.read(), tabulate(3 * 16, [](size_t at) -> int {
              return at % 3 == 0 ? at / 3 + 1 : at % 3 == 1 ? at / 3 * 2 : 7;
            }));
}

TEST(FastMaths, StillMakesAndSeesNansAndInfinities) {
  for (const char* options : {"-cl-fast-relaxed-math", "-cl-finite-math-only"}) {
    const Buffer<float> values{0, 2};
    Kernel(R"(kernel void k(global float* v) {
                const float x = v[get_global_id(0)], root = sqrt(x - 1);
                v[get_global_id(0)] = (root != root) + 2 * isinf(1 / x) + 4 * fmin(1.0f, (x + 1) / 0.0f);
              })",
           options)
        .run({2}, values);
    EXPECT_EQ(values.read(), (std::vector<float>{7, 4})) << options;
  }
}

TEST(Swizzle, TakesHalfOfThreeSelectedComponents) {
  const Buffer<int> values(tabulate(16, [](size_t index) -> int { return index; }));
  Kernel(R"(template <class T> int upper(T v) { return v.s210.hi.x; }
            kernel void k(global int4* v) {
              const int16 all = *(global int16*)v;
              v[0] = (int4)(v[1].xyz.hi.x, (v[1].wzyx.xyz).odd.x, all.sfed.hi.x, upper(all.hi));
              v[2].wzy.hi = (int2)(-1, -2);
              (v + 3)->xyz.odd = (int2)(-3, -4);
            })",
         "-cl-std=CLC++2021")
      .run({1}, values);
  EXPECT_EQ(values.read(), (std::vector{6, 6, 13, 8, 4, 5, 6, 7, 8, -1, 10, 11, 12, -3, 14, 15}));
}

TEST(Sampler, ThatIsStaticMayBeDeclaredAgainInEachPart) {
  const auto part = [](const std::string& mode, const std::string& name) {
    return "static constant sampler_t s = " + mode + "; extern constant sampler_t s; float " + name +
           "(read_only image1d_t image) { return read_imagef(image, s, 5).x; }";
  };
  const Program program =
      linkSources({part("CLK_ADDRESS_CLAMP", "border"), part("CLK_ADDRESS_CLAMP_TO_EDGE", "edge") + R"(
    float border(read_only image1d_t);
    kernel void k(global float* out, read_only image1d_t image) { out[0] = border(image); out[1] = edge(image); })"});
  float pixel = 3;
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D, 1};
  const Buffer<float> out{1, 1};
  Kernel(program).run({1}, out, create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, &pixel));
  EXPECT_EQ(out.read(), (std::vector<float>{0, 3}));
}

TEST(Table, InBracesAloneIsNotOneLongExpression) {
  std::string rows;
  for (int row = 0; row < 36'000; ++row) {
    rows += "{1,2},";
  }
  const Buffer<int> out{35'999};
  Kernel("constant int table[][2] {" + rows + "}; kernel void k(global int* v) { *v = table[*v][1]; }",
         "-cl-std=CLC++2021")
      .run({1}, out);
  EXPECT_EQ(out.read()[0], 2);
}

}  // namespace
}  // namespace weft::test
