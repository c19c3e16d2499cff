// Where OpenCL leaves a value open, the rest of the kernel must stand, however much the compiler knows.

#include <climits>

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 32;

TEST(Unspecified, AQuotientTakesNothingElseWithIt) {
  for (const char* quotient :
       {"n / 0", "1 / 0", "1 % 0 + n", "n / zero", "i % zero", "divide(n, 0)", "divide(i, given)", "INT_MIN / -1",
        "divide(INT_MIN, zero - 1)", "((int2)(4, 6) / (int2)(0, 2)).x"}) {
    const Buffer<int> out(kItems + 4);
    Kernel(R"(int divide(int a, int b) { return a / b; }
              kernel void k(global int* out, int n, int given) {
                int i = get_global_id(0), zero = 0;
                for (int j = 0; j < 2 * n; j++) {
                  if (j == n) {
                    atomic_inc(out + get_global_size(0) + ((QUOTIENT) & 3));
                    break;
                  }
                  out[i] += 1;
                }
              })",
           std::string("-DQUOTIENT=\"") + quotient + '"')
        .run({kItems}, out, 5, 0);
    const std::vector<int> got = out.read();
    EXPECT_EQ(std::vector(got.begin(), got.begin() + kItems), std::vector<int>(kItems, 5)) << quotient;
    EXPECT_EQ(got[kItems] + got[kItems + 1] + got[kItems + 2] + got[kItems + 3], kItems) << quotient;
  }
}

TEST(Unspecified, AComponentTakesNoOtherWithIt) {
  for (const char* one :
       {"any(((int3)(1, 2, -1 - i)).hi)", "sin(as_float4((float3)(i, 1, 2))).x < 2",
        "fmod(((float3)(0, 3 * i + 1, 2)).odd, 3.0f).x", "((int2)(i + 1) / ((int3)(1, 2, i + 1)).hi).x",
        "((int2)(-1, 0) ? ((int3)(1, 2, i)).hi : (int2)(i, 1)).y", "((int4)(i + 3) / partly).x",
        "((int4)(i + 3) / held.partly).x", "(((int3)(i, 2, 3)).hi.y | 1) != 0", "(partly + 1).xyz.odd.x == 5",
        "({ int3 three = (int3)(i, 2, i + 1); three.hi.y = 7; three.z - three.x; })"}) {
    const Buffer<int> out(kItems);
    Kernel(R"(kernel void k(global int* out) {
                int i = get_global_id(0);
                int4 partly;
                struct { int4 partly; } held;
                partly.xyz = held.partly.xyz = (int3)(i + 3, 4, 5);
                out[i] = ONE;
              })",
           std::string("-DONE=\"") + one + '"')
        .run({kItems}, out);
    EXPECT_EQ(out.read(), std::vector<int>(kItems, 1)) << one;
  }
}

TEST(Unspecified, AConversionIsTheSameWhetherOrNotItsValueIsKnown) {
  struct Case {
    const char* literal;
    float value;
    std::vector<cl_long> want;
  };
  for (const auto& [literal, value, want] :
       {Case{"INFINITY", INFINITY, {INT_MAX, UINT_MAX, 0, 0, LONG_MAX, INT_MAX}},
        Case{"-1e20f", -1e20F, {INT_MIN, 0, 0, 0, LONG_MIN, INT_MIN}}, Case{"NAN", NAN, {0, 0, 0, 0, 0, 0}},
        Case{"-2.5f", -2.5F, {-2, 0, 254, -2, -2, -3}},
        Case{"40004.f", 40004.F, {40004, 40004, 68, -25532, 40004, 40004}},
        Case{"0x1p31f", 0x1p31F, {INT_MAX, 1L << 31, 0, 0, 1L << 31, INT_MAX}}}) {
    for (const char* source : {literal, "argument", "loaded[i]"}) {
      const Buffer<cl_long> out(kItems * want.size());
      Kernel(R"(kernel void k(global long* out, float argument, global float* loaded) {
                  int i = get_global_id(0);
                  out += i * 6;
                  out[0] = (int)X, out[1] = (uint)X, out[2] = (uchar)X, out[3] = (short)(double)X, out[4] = X;
                  out[5] = convert_int_rtn(X);
                })",
             std::string("-DX=") + source)
          .run({kItems}, out, value, Buffer<float>(kItems, value));
      EXPECT_EQ(out.read(), tabulate(out.size(), [&](size_t index) { return want[index % want.size()]; }))
          << literal << " as " << source;
    }
  }
}

TEST(Unspecified, AConversionOfAScaledByteSaturatesToo) {
  const Buffer<int> out(5 * kItems);
  Kernel(R"(kernel void k(global int* out, global char* in) {
              float x = in[get_global_id(0)];
              out += 5 * get_global_id(0);
              out[0] = x * -0x1p24f, out[1] = x * 1e38f * 0.0f, out[2] = (x + 128) / 0.0f, out[3] = x / -0x1p-25f;
              out[4] = x * -0x1p23f - x * 0x1p23f;
            })")
      .run({kItems}, out, Buffer<cl_char>(kItems, -128));
  EXPECT_EQ(out.read(),
            tabulate(out.size(), [](size_t index) { return index % 5 == 1 || index % 5 == 2 ? 0 : INT_MAX; }));
}

}  // namespace
}  // namespace weft::test
