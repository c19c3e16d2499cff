// Bits that the specification leaves open do not depend on what the compiler knows, or on what else a kernel does.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 24;

template <typename T>
constexpr int kFractionBits = sizeof(T) == 2   ? 10
                              : sizeof(T) == 4 ? 23
                                               : 52;
template <typename T>
constexpr Bits<T> kSign = Bits<T>(1) << (8 * sizeof(T) - 1);
template <typename T>
constexpr Bits<T> kInfinity = (kSign<T> - 1) >> kFractionBits<T> << kFractionBits<T>;
template <typename T>
constexpr Bits<T> kNan = kInfinity<T> | Bits<T>(1) << (kFractionBits<T> - 1);

template <typename T>
Bits<T> bitsOf(double value) {
  return std::bit_cast<Bits<T>>(T(value));
}

template <typename T>
struct Row {
  std::string expression;
  Bits<T> want;
};

/// Evaluates each expression with `x` and `y` in memory, and as arguments, which a full variant knows.
template <typename T>
void expectBits(Bits<T> x, Bits<T> y, const std::vector<Row<T>>& rows) {
  std::string body;
  for (const Row<T>& row : rows) {
    body += "*out = (" + row.expression + "); out += get_global_size(0);\n";
  }
  const std::string type = typeName<T>();
  const Kernel kernel(kEnableHalf + "typedef " + type + " T; typedef " + type + "3 T3;\n#define BITS as_" +
                          typeName<Bits<T>>() + "\n#define NUMBER as_" + type + R"(
                      void evaluate(global T* out, T x, T y, int count) { T t; )" +
                          body + R"(}
                      kernel void k(global T* out, global T* in, T x, T y, int count) {
                        size_t i = get_global_id(0), n = get_global_size(0);
                        evaluate(out + i, in[i], in[n + i], 3);
                        evaluate(out + count * n + i, x, in[n + i], 3);
                        evaluate(out + 2 * count * n + i, in[i], y, 3);
                        evaluate(out + 3 * count * n + i, x, y, 3);
                      })",
                      "-cl-std=CL3.0");
  const Buffer<Bits<T>> out(4 * rows.size() * kItems);
  const Buffer<Bits<T>> in(tabulate(2 * kItems, [&](size_t index) { return index < kItems ? x : y; }));
  kernel.run({kItems, 8}, out, in, x, y, int(rows.size()));
  const std::vector<Bits<T>> got = out.read();
  for (size_t index = 0; index < 4 * rows.size(); ++index) {
    const Row<T>& row = rows[index % rows.size()];
    EXPECT_EQ(std::count(&got[index * kItems], &got[index * kItems] + kItems, row.want), kItems)
        << row.expression << " gives " << std::hex << got[index * kItems] << " with "
        << std::array{"neither", "x", "y", "both"}[index / rows.size()] << " as an argument";
  }
}

/// The tests are named for their parameter, and the C++ library has no name for `Half` itself.
template <typename Number>
struct Format {
  using Type = Number;
};

template <typename>
class SameBits : public testing::Test {};
using Formats = testing::Types<Format<Half>, Format<float>, Format<double>>;
TYPED_TEST_SUITE(SameBits, Formats);

TYPED_TEST(SameBits, AnInvalidOperationGivesOneNan) {
  using T = TypeParam::Type;
  expectBits<T>(0, kInfinity<T>,
                {{"x / x", kNan<T>},
                 {"x * y", kNan<T>},
                 {"y - y", kNan<T>},
                 {"sqrt(x - 1)", kNan<T>},
                 {"fma(x, y, x)", kNan<T>},
                 {"((T3)x * y).z", kNan<T>},
                 {"sincos(y, &t), t", kNan<T>},
                 {"-(x / x)", kNan<T> | kSign<T>},
                 {"copysign((T)1, x / x)", bitsOf<T>(1)},
                 {"signbit(y - y)", 0},
                 {"NUMBER(BITS(x * y))", kNan<T>},
                 {"({ t = x; for (int i = 0; i < count; i++) t += y * x; t; })", kNan<T>},
                 {"({ T a[4] = {}; a[get_global_id(0) % 4] = x * y; a[get_local_id(0) % 4]; })", kNan<T>}});
}

TYPED_TEST(SameBits, ArithmeticForgetsWhichNanItWasGiven) {
  using T = TypeParam::Type;
  const Bits<T> odd = kSign<T> | kNan<T> | 5;
  expectBits<T>(odd, bitsOf<T>(-1),
                {{"x * y", kNan<T>},
                 {"x * -y", kNan<T>},
                 {"fabs(x) * y", kNan<T>},
                 {"signbit(-fabs(x) * -y)", 0},
                 {"y - x", kNan<T>},
                 {"x + -x", kNan<T>},
                 {"y - x * y", kNan<T>},
                 {"exp(x)", kNan<T>},
                 {"pow(x, (T)1)", kNan<T>},
                 {"sub_group_reduce_add(x)", kNan<T>},
                 {"sizeof(T) == 8 ? (T)(float)x : (T)(double)x", kNan<T>}});
}

TYPED_TEST(SameBits, OnlyAnAtomicSumOfHalvesPassesANanOn) {
  using T = TypeParam::Type;
  const std::string cell = "(global atomic_" + typeName<T>() + "*)out";
  const auto expectSum = [&](Bits<T> x, Bits<T> y, Bits<T> ofHalves) {
    const Bits<T> want = sizeof(T) == 2 ? ofHalves : kNan<T>;
    expectBits<T>(x, y,
                  {{"*out = x, atomic_fetch_add(" + cell + ", y), *out", want},
                   {"*out = x, atomic_fetch_sub(" + cell + ", isnan(y) ? y : -y), *out", want}});
  };
  const Bits<T> odd = kSign<T> | kNan<T> | 5;
  expectSum(odd, bitsOf<T>(-1), odd);
  expectSum(bitsOf<T>(-1), odd, odd);
  expectSum(odd, kInfinity<T> | 3, kInfinity<T> | 3);
  const volatile float infinity = INFINITY;
  expectSum(kInfinity<T>, kSign<T> | kInfinity<T>, kNan<T> | (std::signbit(infinity + -infinity) ? kSign<T> : 0));
}

TYPED_TEST(SameBits, ANanThatIsOnlyMovedKeepsItsBits) {
  using T = TypeParam::Type;
  const Bits<T> signalling = kSign<T> | kInfinity<T> | 5;
  expectBits<T>(signalling, bitsOf<T>(2),
                {{"x", signalling},
                 {"-x", kInfinity<T> | 5},
                 {"copysign(x, y * y)", kInfinity<T> | 5},
                 {"y > 1 ? x : x * y", signalling},
                 {"({ t = x; for (int i = 2; i < y; i++) t *= y; t; })", signalling},
                 {"({ T a[2] = {x * y, x}; a[get_global_id(0) < 99]; })", signalling},
                 {"((T3)(x * y, x, y)).y", signalling},
                 {"sub_group_broadcast(x, 1)", signalling}});
}

TEST(Nans, AreTheSameAfterAWayThroughLocalMemory) {
  const Buffer<cl_uint> out(3 * kItems, 0xffc0'0005);
  Kernel(R"(kernel void k(global float* out, float zero, local float* mixed) {
              local float computed[8];
              local union { float number; uint bits; } punned[8];
              int i = get_local_id(0);
              out += 3 * get_global_id(0);
              computed[i] = punned[i].number = zero / zero;
              mixed[i] = i % 2 ? out[0] : out[0] + zero;
              barrier(CLK_LOCAL_MEM_FENCE);
              out[0] = computed[7 - i], out[1] = as_float(punned[7 - i].bits), out[2] = mixed[i ^ 1];
            })")
      .run({kItems, 8}, out, 0.0F, Local{32});
  EXPECT_EQ(out.read(), tabulate(out.size(), [](size_t index) { return index % 6 == 2 ? 0xffc0'0005 : kNan<float>; }));
}

TYPED_TEST(SameBits, AChoiceBetweenZerosIsFixed) {
  using T = TypeParam::Type;
  for (const auto& [x, y] : {std::pair<Bits<T>, Bits<T>>{0, kSign<T>}, {kSign<T>, 0}}) {
    const std::string atomic = "((global atomic_" + typeName<T>() + "*)out, y), *out";
    expectBits<T>(x, y,
                  {{"min(x, y)", x},
                   {"max(x, y)", x},
                   {"fmin(x, y)", y},
                   {"fmax(x, y)", y},
                   {"maxmag(x, y)", y},
                   {"clamp(x, y, (T)1)", y},
                   {"max((double)x, (double)y)", x},
                   {"x > 0.0 ? 0.0 : x", x},
                   {"*out = x, atomic_fetch_min" + atomic, kSign<T>},
                   {"*out = x, atomic_fetch_max" + atomic, 0}});
  }
}

TYPED_TEST(SameBits, ClampPassesOverANan) {
  using T = TypeParam::Type;
  expectBits<T>(bitsOf<T>(3), kNan<T>,
                {{"clamp(x, y, (T)5)", bitsOf<T>(3)},
                 {"clamp(x, y, (T)2)", bitsOf<T>(2)},
                 {"clamp(x, (T)1, y)", bitsOf<T>(3)},
                 {"clamp(x, (T)4, y)", bitsOf<T>(4)},
                 {"clamp((T3)x, y, y).z", bitsOf<T>(3)},
                 {"clamp(y, x, (T)5)", bitsOf<T>(3)},
                 {"clamp(y, y, x)", bitsOf<T>(3)}});
}

TYPED_TEST(SameBits, SineAndCosineDoNotDependOnEachOther) {
  using T = TypeParam::Type;
  const auto x = tabulate(400, [](size_t index) { return T(0.0537 * double(index) - 10); });
  const auto together = evaluateEach<T>({"sin(x)", "cos(x)", "sincos(x, &t)", "t"}, x);
  for (const size_t which : {0, 1}) {
    const std::vector<T> alone = evaluateEach<T>({which == 0 ? "sin(x)" : "cos(x)"}, x)[0];
    EXPECT_TRUE(alone == together[which] && alone == together[which + 2]) << which;
  }
}

TEST(Constants, AreConvertedAsVariablesAre) {
  for (const char* options : {"-cl-std=CL3.0", "-cl-std=CLC++2021"}) {
    const Buffer<int> out(8);
    Kernel(R"(constant uchar table[] = {(uchar)300.f, (uchar)-2.5, (uchar)1e20f};
              global struct { short value; } held = {(short)(40000.f + 4)};
              kernel void k(global int* out) {
                const char known = 200.f;
                ushort own[] = {(ushort)-1.f, (ushort)65537.0};
                for (int i = 0; i < 3; i++) out[i] = table[i];
                out[3] = held.value, out[4] = known, out[5] = own[out[7]], out[6] = own[1];
                if ((uchar)257.f == 1) out[7] = 1;
              })",
           options)
        .run({1}, out);
    EXPECT_EQ(out.read(), (std::vector{44, 254, 0, -25532, -56, 65535, 1, 1})) << options;
  }
}

}  // namespace
}  // namespace weft::test
