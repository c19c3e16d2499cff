// What is particular to vectors: relational, geometric and common functions, shuffles, loads and stores.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

TEST(Vectors, GiveTheSameBitsAsScalars) {
  const auto x = tabulate(500, [](size_t index) { return float(index) * 0.37F - 90; });
  const auto got =
      evaluateEach<float>({"exp(x)", "exp((float3)(0, 1, x)).z", "pow(2.5f, x)", "pow((float8)2.5f, (float8)x).s5",
                           "sincos(x, &t), t", "({ float4 c; sincos((float4)(0, x, 0, 0), &c); c.y; })"},
                          x);
  for (size_t row = 0; row < got.size(); row += 2) {
    EXPECT_EQ(got[row], got[row + 1]);
  }
}

TEST(Vectors, CompareToAllOnesWhereScalarsGiveOne) {
  EXPECT_EQ(outputOf<int64_t>(R"(out[0] = isless(1.0f, 2.0f);
                                 out[1] = isnan((double)NAN);
                                 vstore2(isless((double2)(1, NAN), (double2)2), 1, out);
                                 vstore2(convert_long2(isnormal((half2)(1e-6h, 1.0h))), 2, out);
                                 vstore2(convert_long2(signbit((float2)(-0.0f, 0.0f))), 3, out);)",
                              8),
            (std::vector<int64_t>{1, 1, -1, 0, 0, -1, -1, 0}));
}

TEST(Vectors, SelectAndTestByTheTopBit) {
  EXPECT_EQ(outputOf<int>(R"(vstore2(select((int2)5, (int2)6, (uint2)(1, 0x80000000)), 0, out);
                             out[2] = any((char3)(1, 2, -3));
                             out[3] = all((long2)(-1, 1));
                             out[4] = any(1);
                             out[5] = bitselect(2.0f, -1.0f, -0.0f);)",
                          6),
            (std::vector{5, 6, 1, 0, 0, -2}));
}

TEST(Vectors, ShuffleIgnoresTheHighBitsOfItsMask) {
  EXPECT_EQ(outputOf<int>(R"(uint4 mask = (uint4)(3, 4, 9, 14) + out[0];
                             vstore4(shuffle((int4)(10, 11, 12, 13), mask), 0, out);
                             vstore4(shuffle2((int4)(10, 11, 12, 13), (int4)(20, 21, 22, 23), mask), 1, out);)",
                          8),
            (std::vector{13, 10, 11, 12, 13, 20, 11, 22}));
}

TEST(Vectors, MixWithScalarArguments) {
  EXPECT_EQ(outputOf<float>(R"(vstore2(clamp((float2)(-5, 5), -1.0f, 2.0f), 0, out);
                               vstore2(mix((float2)(0, 8), (float2)(4, 0), 0.25f), 1, out);
                               vstore2(step(1.0f, (float2)(0, 1)), 2, out);
                               vstore2(smoothstep(0.0f, 2.0f, (float2)(1, 3)), 3, out);
                               vstore2(ldexp((float2)(1, 3), 2), 4, out);
                               vstore2(sign((float2)(NAN, -3)), 5, out);)",
                            12),
            (std::vector<float>{-1, 2, 1, 6, 0, 1, 0.5, 1, 4, 12, 0, -1}));
}

TEST(Vectors, ReturnASecondResultToAnyAddressSpace) {
  EXPECT_EQ(outputOf<float>(R"(local int2 exponents;
                               half3 whole;
                               vstore4(modf((float4)(1.5f, -2.25f, 3, 0), (global float4*)out), 1, out);
                               frexp((double2)(8, 0.25), &exponents);
                               fract((half3)(0, 0, -0.5h), &whole);
                               vstore3((float3)(convert_float2(exponents), (float)whole.z), 0, out + 8);)",
                            11),
            (std::vector<float>{1, -2, 3, 0, 0.5, -0.25, 0, 0, 4, -1, -1}));
}

TEST(Vectors, LoadAndStoreThreeElementsAtAnyAlignment) {
  EXPECT_EQ(outputOf<int16_t>("short in[] = {0, 1, 2, 3, 4, 5, 6}; vstore3(vload3(1, in + 1), 1, out);", 7),
            (std::vector<int16_t>{0, 0, 0, 4, 5, 6, 0}));
}

TEST(Geometry, ProductsFollowTheirDefinitions) {
  EXPECT_EQ(outputOf<float>(R"(vstore4(cross((float4)(1, 2, 3, 9), (float4)(4, 5, 6, 9)), 0, out);
                               out[4] = dot((half3)(1, 2, 3), (half3)(4, 5, 6));
                               out[5] = distance((double2)(1, 1), (double2)(4, 5));
                               out[6] = fast_length((float3)(2, 3, 6));)",
                            7),
            (std::vector<float>{-3, 6, -3, 0, 32, 5, 7}));
}

TEST(Geometry, LengthNeitherOverflowsNorUnderflows) {
  const std::vector<float> scales{0, 0x1p-149F, 0x1p-80F, 1, 0x1p70F, 0x1p125F};
  const auto got = evaluateEach<float>({"length((float3)(3, 0, 4) * x)", "normalize((float2)(0, -4) * x).y"}, scales);
  EXPECT_EQ(got[0], tabulate(scales.size(), [&](size_t index) { return 5 * scales[index]; }));
  EXPECT_EQ(got[1], (std::vector<float>{0, -1, -1, -1, -1, -1}));
  EXPECT_EQ(outputOf<double>("vstore3(normalize((double3)(5, -INFINITY, 1e300)), 0, out);", 3),
            (std::vector{0.0, -1.0, 0.0}));
}

}  // namespace
}  // namespace weft::test
