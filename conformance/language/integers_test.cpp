// The integer functions for each type, against 128-bit arithmetic.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

using Wide = __int128;

template <typename T>
struct Reference {
  static constexpr int kBits = sizeof(T) * 8;

  static Wide saturate(Wide value) {
    return std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }

  static Wide highHalf(T x, T y) { return Wide(__uint128_t(x) * __uint128_t(y) >> kBits); }

  static Wide saturatedMad(T x, T y, T z) {
    Wide sum = 0;
    const bool overflows = __builtin_mul_overflow(x, y, &sum) || __builtin_add_overflow(sum, z, &sum);
    return overflows ? std::numeric_limits<T>::max() : saturate(sum);
  }

  static Bits<T> reverse(T x) {
    Bits<T> reversed = 0;
    for (int bit = 0; bit < kBits; ++bit) {
      reversed = reversed << 1 | (x >> bit & 1);
    }
    return reversed;
  }
};

template <typename T>
class Integers : public testing::Test {};
using IntegerTypes = testing::Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
TYPED_TEST_SUITE(Integers, IntegerTypes);

#define IS(expression) []([[maybe_unused]] T x, [[maybe_unused]] T y, [[maybe_unused]] T z) { return T(expression); }

TYPED_TEST(Integers, MatchWideArithmetic) {
  using T = TypeParam;
  using R = Reference<T>;
  const std::pair<std::string, T (*)(T, T, T)> functions[] = {
      {"abs(x)", IS(x < 0 ? -Wide(x) : x)},
      {"abs_diff(x, y)", IS(Wide(std::max(x, y)) - std::min(x, y))},
      {"add_sat(x, y)", IS(R::saturate(Wide(x) + y))},
      {"sub_sat(x, y)", IS(R::saturate(Wide(x) - y))},
      {"hadd(x, y)", IS((Wide(x) + y) >> 1)},
      {"rhadd(x, y)", IS((Wide(x) + y + 1) >> 1)},
      {"clamp(x, min(y, z), max(y, z))", IS(std::clamp(x, std::min(y, z), std::max(y, z)))},
      {"clz(x)", IS(std::countl_zero(Bits<T>(x)))},
      {"ctz(x)", IS(std::countr_zero(Bits<T>(x)))},
      {"popcount(x)", IS(std::popcount(Bits<T>(x)))},
      {"rotate(x, y)", IS(std::rotl(Bits<T>(x), int(Bits<T>(y) % R::kBits)))},
      {"mul_hi(x, y)", IS(R::highHalf(x, y))},
      {"mad_hi(x, y, z)", IS(R::highHalf(x, y) + z)},
      {"mad_sat(x, y, z)", IS(R::saturatedMad(x, y, z))},
      {"bitselect(x, y, z)", IS((x & ~z) | (y & z))},
      {"select(x, y, z)", IS(z != 0 ? y : x)},
      {"bit_reverse(x)", IS(R::reverse(x))},
      {"bitfield_insert(x, y, 2, 4)", IS((x & ~Wide(0x3c)) | (Wide(y) << 2 & 0x3c))},
      {"bitfield_extract_signed(x, 4, 4)", IS(int8_t(x) >> 4)},
      {"bitfield_extract_unsigned(x, 0, sizeof x * 8)", IS(x)},
  };
  const std::vector<T> edges = awkwardIntegers<T>();
  std::mt19937_64 random = repeatableRandom();
  const auto draw = [&] { return tabulate(4000, [&](size_t) { return edges[random() % edges.size()]; }); };
  const std::vector<T> x = draw();
  const std::vector<T> y = draw();
  const std::vector<T> z = draw();
  const auto names = tabulate(std::size(functions), [&](size_t row) { return functions[row].first; });
  const auto got = evaluateEach<T>(names, x, y, z, "-cl-std=CL3.0");
  for (size_t row = 0; row < names.size(); ++row) {
    for (size_t at = 0; at < x.size(); ++at) {
      ASSERT_EQ(+got[row][at], +functions[row].second(x[at], y[at], z[at]))
          << names[row] << " of " << +x[at] << ", " << +y[at] << ", " << +z[at];
    }
  }
}

TEST(Integers, DotProductsOfBytesKeepTheirSigns) {
  EXPECT_EQ(outputOf<int>(R"(out[0] = dot((uchar4)255, (char4)(-128, 1, 0, 2));
                             out[1] = dot_4x8packed_ss_int(0xff02, 0x0304);
                             out[2] = dot_acc_sat((char4)100, (char4)100, INT_MAX - 5);)",
                          3, "-cl-std=CL3.0"),
            (std::vector{-31875, 5, INT32_MAX}));
}

TEST(Integers, UpsampleAndMultiplyIn24Bits) {
  EXPECT_EQ(outputOf<int64_t>(R"(out[0] = upsample((char)-2, (uchar)3);
                                 out[1] = upsample((ushort2)0xffff, (ushort2)1).y;
                                 out[2] = upsample(-1, 5u);
                                 out[3] = mul24(-8388608, 8388607);
                                 out[4] = mad24(1000u, 3000u, 7u);)",
                              5),
            (std::vector<int64_t>{-509, 0xffff0001, -0xfffffffbL, 8388608, 3000007}));
}

}  // namespace
}  // namespace weft::test
