// Every pair of types in every rounding mode, against exact arithmetic in long double.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

using Real = long double;

const std::vector<std::string> kModes = {"", "_rte", "_rtz", "_rtp", "_rtn"};

Real roundToWhole(Real value, const std::string& mode) {
  return mode == "_rte"   ? std::rint(value)
         : mode == "_rtp" ? std::ceil(value)
         : mode == "_rtn" ? std::floor(value)
                          : std::trunc(value);
}

template <typename To>
To expectedFloat(Real value, const std::string& mode) {
  constexpr int kDigits = sizeof(To) == 2 ? 11 : sizeof(To) == 4 ? 24 : 53;
  constexpr int kBias = sizeof(To) == 2 ? 15 : sizeof(To) == 4 ? 127 : 1023;
  if (!std::isfinite(value) || value == 0) {
    return To(double(value));
  }
  const Real step = std::ldexp(1.0L, std::max(std::ilogb(value), 1 - kBias) - kDigits + 1);
  const Real rounded = roundToWhole(value / step, mode.empty() ? "_rte" : mode) * step;
  const Real largest = std::ldexp(2 - std::ldexp(1.0L, 1 - kDigits), kBias);
  const bool goesInward = mode == "_rtz" || mode == (value > 0 ? "_rtn" : "_rtp");
  return To(double(goesInward ? std::clamp(rounded, -largest, largest) : rounded));
}

template <typename To>
To expectedInteger(Real value, const std::string& mode) {
  using Limits = std::numeric_limits<To>;
  return std::isnan(value) ? 0 : To(std::clamp<Real>(roundToWhole(value, mode), Limits::min(), Limits::max()));
}

template <typename From>
std::vector<From> awkwardValues() {
  if constexpr (kIsFloating<From>) {
    std::vector<From> values{From(NAN), From(INFINITY), From(-INFINITY), From(-0.0F), From(65520.0), From(1e300)};
    for (const int64_t whole : awkwardIntegers<int64_t>()) {
      for (const int exponent : {-160, -30, -1, 0, 1, 70}) {
        values.push_back(From(std::ldexp(double(whole), exponent)));
      }
    }
    // Just past a tie in half, which is lost by rounding to float first.
    values.push_back(From(1 + 0x1p-11 + 0x1p-40));
    return values;
  } else {
    return awkwardIntegers<From>();
  }
}

template <typename From>
Real exactly(From value) {
  return kIsFloating<From> ? Real(double(value)) : Real(std::conditional_t<kIsFloating<From>, double, From>(value));
}

template <typename To, typename From>
void checkConversion() {
  const std::vector<From> values = awkwardValues<From>();
  const auto names = tabulate(kModes.size(), [](size_t mode) {
    return "convert_" + typeName<To>() + (kIsFloating<To> ? "" : "_sat") + kModes[mode] + "(x)";
  });
  const auto got = evaluateEach<To>(names, values);
  for (size_t mode = 0; mode < kModes.size(); ++mode) {
    for (size_t index = 0; index < values.size(); ++index) {
      const Real value = exactly(values[index]);
      To want;
      if constexpr (kIsFloating<To>) {
        want = expectedFloat<To>(value, kModes[mode]);
      } else {
        want = expectedInteger<To>(value, kModes[mode]);
      }
      ASSERT_TRUE(isSame(got[mode][index], want)) << names[mode] << " of " << typeName<From>() << " " << std::hexfloat
                                                  << value << " gave " << exactly(got[mode][index]);
    }
  }
}

template <typename... Types>
struct AllPairs {
  template <typename From>
  static void checkFrom() {
    (checkConversion<Types, From>(), ...);
  }

  static void check() { (checkFrom<Types>(), ...); }
};

TEST(Conversions, SaturateAndRoundBetweenAllTypes) {
  AllPairs<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Half, float, double>::check();
}

TEST(Conversions, WrapOrTruncateWithoutSaturation) {
  EXPECT_EQ(outputOf<int>(R"(vstore4(convert_int4(convert_char4((int4)(1, 200, -129, 256))), 0, out);
                             vstore4(convert_int4((float4)(1.9f, -1.9f, 0.5f, 100)), 1, out);
                             vstore3(convert_int3_rte((double3)(0.5, 1.5, -2.5)), 0, out + 8);)",
                          11),
            (std::vector{1, -56, 127, 0, 1, -1, 0, 100, 0, 2, -2}));
}

TEST(Conversions, StoreHalvesInEachRoundingMode) {
  EXPECT_EQ(
      outputOf<uint16_t>(R"(global half* to = (global half*)out;
                                  float2 between = (float2)(1.0001f, -1.0001f);
                                  vstore_half2(between, 0, to);
                                  vstore_half2_rtp(between, 1, to);
                                  vstore_half2_rtn(convert_double2(between), 2, to);
                                  vstore_half_rtz(1e9f, 6, to);
                                  vstorea_half3(vload_half3(1, to), 2, to);)",
                         12),
      (std::vector<uint16_t>{0x3c00, 0xbc00, 0x3c01, 0xbc00, 0x3c00, 0xbc01, 0x7bff, 0, 0xbc00, 0x3c00, 0xbc01, 0}));
}

}  // namespace
}  // namespace weft::test
