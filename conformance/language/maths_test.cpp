// Each maths function against the C library's long double one, within the specification's limit.
// MATHS_SAMPLES=N tries N arguments instead of a few thousand, and prints the greatest error of each function.

#include <numbers>

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

using Real = long double;
constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr Real kInfinity = std::numeric_limits<Real>::infinity();

struct Function {
  const char* expression;
  Real (*reference)(Real x, Real y);
  double ulps;  ///< Half a unit means correctly rounded.
  double halfUlps = 2;
  bool keepsSignOfZero = true;
};

struct Format {
  int digits;
  int leastExponent;  ///< Of a normal number.
  Real overflow;
};

template <typename T>
constexpr Format kFormat = sizeof(T) == 2   ? Format{11, -14, 0x1p16L}
                           : sizeof(T) == 4 ? Format{24, -126, 0x1p128L}
                                            : Format{53, -1022, 0x1p1024L};

Real sinPi(Real x) {
  const Real whole = std::round(x);
  return x == whole && std::isfinite(x) ? 0 * x : std::sin((x - whole) * kPi) * (std::fmod(whole, 2) == 0 ? 1 : -1);
}

Real cosPi(Real x) { return sinPi(0.5L - std::fabs(std::remainder(x, 2))) + 0; }

Real powr(Real x, Real y) {
  const bool isUndefined =
      x < 0 || std::isunordered(x, y) || (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return isUndefined ? NAN : std::pow(std::fabs(x), y);
}

/// The kernels make their integer argument from `y` in the same way.
int wholeOf(Real y) { return std::fabs(y) < 3000 ? int(y) : 3; }
#define WHOLE "(fabs(y) < 3000 ? (int)y : 3)"

Real rootn(Real x, int n) {
  const Real root = std::pow(std::fabs(x), 1.0L / n);
  return n == 0 || (x < 0 && n % 2 == 0) ? NAN : n % 2 != 0 ? std::copysign(root, x) : root;
}

Real lowQuotient(Real x, Real y) {
  const Real within = std::fmod(std::fabs(x), 128 * std::fabs(y));
  const Real count = std::fmod(std::round((within - std::remainder(within, y)) / std::fabs(y)), 128);
  return std::isnan(count) ? 0 : std::signbit(x) == std::signbit(y) ? count : -count;
}

#define IS(expression) []([[maybe_unused]] Real x, [[maybe_unused]] Real y) -> Real { return expression; }
#define AS_IN_C(name, ...) {#name "(x)", IS(std::name(x)), __VA_ARGS__}
#define AS_IN_C2(name, ...) {#name "(x, y)", IS(std::name(x, y)), __VA_ARGS__}

const Function kFunctions[] = {
    AS_IN_C(acos, 4),
    AS_IN_C(acosh, 4),
    AS_IN_C(asin, 4),
    AS_IN_C(asinh, 4),
    AS_IN_C(atan, 5),
    AS_IN_C(atanh, 5),
    AS_IN_C(cbrt, 2),
    AS_IN_C(ceil, 0, 0),
    AS_IN_C(cos, 4),
    AS_IN_C(cosh, 4),
    AS_IN_C(erf, 16, 4),
    AS_IN_C(erfc, 16, 4),
    AS_IN_C(exp, 3),
    AS_IN_C(exp2, 3),
    AS_IN_C(expm1, 3),
    AS_IN_C(floor, 0, 0),
    AS_IN_C(log, 3),
    AS_IN_C(log10, 3),
    AS_IN_C(log1p, 2),
    AS_IN_C(log2, 3),
    AS_IN_C(logb, 0, 0),
    AS_IN_C(rint, 0, 0),
    AS_IN_C(round, 0, 0),
    AS_IN_C(sin, 4),
    AS_IN_C(sinh, 4),
    AS_IN_C(sqrt, 0.5, 0.5),
    AS_IN_C(tan, 5),
    AS_IN_C(tanh, 5),
    AS_IN_C(tgamma, 16, 4),
    AS_IN_C(trunc, 0, 0),
    AS_IN_C2(atan2, 6),
    AS_IN_C2(copysign, 0, 0),
    AS_IN_C2(fdim, 0.5, 0.5),
    AS_IN_C2(fmax, 0, 0, false),
    AS_IN_C2(fmin, 0, 0, false),
    AS_IN_C2(fmod, 0, 0),
    AS_IN_C2(hypot, 4),
    AS_IN_C2(pow, 16, 4),
    AS_IN_C2(remainder, 0, 0),
    {"acospi(x)", IS(std::acos(x) / kPi), 5},
    {"asinpi(x)", IS(std::asin(x) / kPi), 5},
    {"atanpi(x)", IS(std::atan(x) / kPi), 5},
    {"atan2pi(y, x)", IS(std::atan2(y, x) / kPi), 6},
    {"cospi(x)", IS(cosPi(x)), 4},
    {"sinpi(x)", IS(sinPi(x)), 4},
    {"tanpi(x)", IS(sinPi(x) / cosPi(x)), 6},
    {"exp10(x)", IS(std::pow(10.0L, x)), 3},
    {"rsqrt(x)", IS(1 / std::sqrt(x)), 2, 1},
    {"powr(x, y)", powr, 16, 4},
    {"pow(x, (T)7)", IS(std::pow(x, 7)), 16, 4},
    {"pown(x, " WHOLE ")", IS(std::pow(x, wholeOf(y))), 16, 4},
    {"rootn(x, " WHOLE ")", IS(rootn(x, wholeOf(y))), 16, 4},
    {"ldexp(x, " WHOLE ")", IS(std::ldexp(x, wholeOf(y))), 0.5, 0.5},
    {"sincos(x, &t)", IS(std::sin(x)), 4},
    {"sincos(x, &t), t", IS(std::cos(x)), 4},
    {"y < 0 ? sin(x) : cos(x)", IS(y < 0 ? std::sin(x) : std::cos(x)), 4},
    {"t = frexp(x, &n), ldexp(t, n)", IS(x), 0, 0},
    {"modf(x, &t)", IS(std::modf(x, &y)), 0, 0},
    {"fract(x, &t), t", IS(std::floor(x)), 0, 0},
    {"remquo(x, y, &n), n", lowQuotient, 0, 0, false},
    {"fma(x, x, y)", IS(std::fma(x, x, y)), 0.5, 0.5},
};

const Function kHalfPrecisionFunctions[] = {
    {"half_exp(x)", IS(std::exp(x)), 8192},
    {"half_exp2(x)", IS(std::exp2(x)), 8192},
    {"half_exp10(x)", IS(std::pow(10.0L, x)), 8192},
    {"half_log(x)", IS(std::log(x)), 8192},
    {"half_log2(x)", IS(std::log2(x)), 8192},
    {"half_log10(x)", IS(std::log10(x)), 8192},
    {"half_powr(x, y)", powr, 8192},
    {"half_sin(fmod(x, 65536))", IS(std::sin(std::fmod(x, 65536))), 8192},
    {"half_cos(fmod(x, 65536))", IS(std::cos(std::fmod(x, 65536))), 8192},
    {"half_tan(fmod(x, 65536))", IS(std::tan(std::fmod(x, 65536))), 8192},
};

const char* const kSamples = std::getenv("MATHS_SAMPLES");

/// Random bits, numbers of everyday size, numbers near one, and near multiples of a quarter turn.
template <typename T>
T randomArgument(std::mt19937_64& random) {
  const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
  switch (random() % 8) {
    case 0:
    case 1:
      return std::bit_cast<T>(Bits<T>(random()));
    case 2:
      return T(1 + std::ldexp(unit, -int(random() % kFormat<T>.digits)));
    case 3:
      return T(std::round(std::ldexp(unit, int(random() % 38))) * kPi / 2);
    case 4:
      return T(unit);
    default:
      return T(std::ldexp(unit, int(random() % 12)));
  }
}

template <typename T>
std::pair<std::vector<T>, std::vector<T>> makeArguments() {
  const Format format = kFormat<T>;
  const Real least = std::ldexp(1.0L, format.leastExponent);
  const Real epsilon = std::ldexp(1.0L, 1 - format.digits);
  std::vector<T> edges;
  for (const Real edge :
       {0.0L, least * epsilon, least / 3, least, epsilon, 0.5L, 1 - epsilon / 2, 1.0L, 1 + epsilon, 1.5L, 2.0L, 2.5L,
        3.0L, 1 / epsilon + 1, 2 / epsilon, format.overflow * (1 - epsilon / 2), kInfinity, Real(NAN)}) {
    edges.insert(edges.end(), {T(double(edge)), T(double(-edge))});
  }
  std::vector<T> x;
  std::vector<T> y;
  for (const T edge : edges) {
    x.insert(x.end(), edges.size(), edge);
    y.insert(y.end(), edges.begin(), edges.end());
  }
  std::mt19937_64 random = repeatableRandom();
  for (long left = kSamples ? std::stol(kSamples) : 6000; left > 0; --left) {
    x.push_back(randomArgument<T>(random));
    // Some pairs make a power that is about to overflow or underflow, where `pow` is least accurate.
    const double reach = double(format.leastExponent) / std::log2(std::fabs(double(x.back())));
    y.push_back(left % 4 == 0 ? T(reach * std::uniform_real_distribution(-1.05, 1.05)(random))
                              : randomArgument<T>(random));
  }
  return {x, y};
}

Real errorInUlps(Real got, Real want, const Format& format, bool keepsSignOfZero) {
  if (std::isnan(got) || std::isnan(want)) {
    return std::isnan(got) && std::isnan(want) ? 0 : kInfinity;
  }
  if (std::isinf(want) || (want == 0 && keepsSignOfZero)) {
    return got == want && std::signbit(got) == std::signbit(want) ? 0 : kInfinity;
  }
  got = std::clamp(got, -format.overflow, format.overflow);
  want = std::clamp(want, -format.overflow, format.overflow);
  return std::ldexp(std::fabs(got - want), format.digits - 1 - std::max(std::ilogb(want), format.leastExponent));
}

template <typename T>
void checkAccuracy(const Function& function) {
  static const auto kArguments = makeArguments<T>();
  const auto& [x, y] = kArguments;
  const std::vector<T> got = evaluateEach<T>({function.expression}, x, y)[0];
  Real worst = 0;
  size_t at = 0;
  for (size_t index = 0; index < x.size(); ++index) {
    const Real want = function.reference(double(x[index]), double(y[index]));
    const Real error = errorInUlps(double(got[index]), want, kFormat<T>, function.keepsSignOfZero);
    at = error > worst ? index : at;
    worst = std::max(worst, error);
  }
  if (kSamples) {
    std::printf("%s %s: %.2Lf\n", typeName<T>().c_str(), function.expression, worst);
  }
  EXPECT_LE(worst, sizeof(T) == 2 ? function.halfUlps : function.ulps)
      << function.expression << " gave " << std::hexfloat << double(got[at]) << " for x = " << double(x[at])
      << ", y = " << double(y[at]);
}

template <typename T>
class Maths : public testing::Test {};
using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(Maths, Floats);

TYPED_TEST(Maths, StaysWithinItsLimits) {
  for (const Function& function : kFunctions) {
    checkAccuracy<TypeParam>(function);
  }
}

TEST(HalfMaths, StaysWithinItsLimits) {
  for (const Function& function : kFunctions) {
    checkAccuracy<Half>(function);
  }
}

TYPED_TEST(Maths, GivesWholeAnswersExactly) {
  const std::vector<TypeParam> zero{0};
  const auto results = evaluateEach<int>(
      {"cos(x) == 1", "exp(x) == 1", "exp2(x + 10) == 1024", "log2(x + 8) == 3", "pow(x + 2, x + 10) == 1024",
       "tgamma(x + 7) == 720", "tanh(x + 50) == 1", "erf(x + 50) == 1", "cbrt(x + 27) == 3", "hypot(x + 3, x + 4) == 5",
       "pow(x + 3, x + 2) == 9", "pow(x + 10, x + 3) == 1000", "log10(x + 1000) == 3"},
      zero);
  EXPECT_EQ(results, decltype(results)(results.size(), {1}));
}

// Programs' own tests hold it to less than the specification does, as PyOpenCL's do.
TYPED_TEST(Maths, ArcTangentIsCloserThanItMustBe) {
  const auto x = tabulate(20000, [](size_t index) { return TypeParam(index + 1) / 2000; });
  const auto got = evaluateEach<TypeParam>({"atan(x)"}, x)[0];
  for (size_t index = 0; index < x.size(); ++index) {
    const Real want = std::atan(Real(x[index]));
    ASSERT_LE(std::fabs(got[index] - want), std::ldexp(2, std::ilogb(want) + 1 - kFormat<TypeParam>.digits))
        << x[index];
  }
}

TYPED_TEST(Maths, SineNeverPassesOne) {
  const double step = std::sqrt(std::ldexp(1.0, -kFormat<TypeParam>.digits)) / 500;
  const auto angles =
      tabulate(4000, [&](size_t index) { return TypeParam(double(kPi) / 2 + (double(index) - 2000) * step); });
  const auto beyond = evaluateEach<int>({"sin(x) > 1 || sincos(x, &t) > 1"}, angles)[0];
  EXPECT_EQ(std::ranges::count(beyond, 1), 0);
}

TEST(ApproximateMaths, HalfFormsStayWithinTheirLimit) {
  for (const Function& function : kHalfPrecisionFunctions) {
    checkAccuracy<float>(function);
  }
}

TEST(ApproximateMaths, HalfFormsGivePossibleValuesBeyondTheirDomain) {
  const std::vector<float> angles{0x1.94p23F, -0x1.54p24F, 0x1.b1p50F, 1e38F};
  const auto got = evaluateEach<int>({"hypot(half_sin(x), half_cos(x)) < 1.001f && !isnan(half_tan(x))"}, angles);
  EXPECT_EQ(got[0], std::vector(angles.size(), 1));
}

TEST(ApproximateMaths, NativeAndRelaxedFormsAreGoodToFiveDigits) {
  const Function functions[] = {
      {"native_exp(x)", IS(std::exp(x))},
      {"native_exp2(-x)", IS(std::exp2(-x))},
      {"native_exp10(x)", IS(std::pow(10, x))},
      {"native_log(x)", IS(std::log(x))},
      {"native_log2(x)", IS(std::log2(x))},
      {"native_log10(x)", IS(std::log10(x))},
      {"native_sin(x)", IS(std::sin(x))},
      {"native_cos(x)", IS(std::cos(x))},
      {"native_rsqrt(x)", IS(1 / std::sqrt(x))},
      {"native_powr(x, 1.5f)", IS(std::pow(x, 1.5L))},
      {"sin(-x)", IS(std::sin(-x))},
      {"sincos(x, &t), t", IS(std::cos(x))},
      {"pow(-x, -3.0f)", IS(std::pow(-x, -3))},
  };
  const auto x = tabulate(2000, [](size_t index) { return float(index + 1) / 100; });
  for (const Function& function : functions) {
    const auto got = evaluateEach<float, float>({function.expression}, x, {}, {}, "-cl-fast-relaxed-math")[0];
    for (size_t index = 0; index < x.size(); ++index) {
      const double want = double(function.reference(x[index], 0));
      ASSERT_NEAR(got[index], want, 1e-5 * std::max(1.0, std::fabs(want))) << function.expression << " of " << x[index];
    }
  }
}

// FFT libraries make their twiddle factors with these.
TEST(ApproximateMaths, NativeSineAndCosineAreCloseWithinOneTurn) {
  const auto x = tabulate(6283, [](size_t index) { return (float(index) - 3141) / 1000; });
  const auto got = evaluateEach<float, float>({"native_sin(x)", "native_cos(x)"}, x, {}, {}, "");
  for (size_t index = 0; index < x.size(); ++index) {
    ASSERT_NEAR(got[0][index], std::sin(double(x[index])), 7e-7) << x[index];
    ASSERT_NEAR(got[1][index], std::cos(double(x[index])), 7e-7) << x[index];
  }
}

TEST(ApproximateMaths, NativeFormsReachTheirLimits) {
  EXPECT_EQ(outputOf<float>("out[1] = native_exp(out[0] + 500); out[2] = native_log(out[0]);"
                            "out[3] = native_powr(out[0], 2); out[0] = native_exp(out[0] - 500);",
                            4),
            (std::vector<float>{0, INFINITY, -INFINITY, 0}));
}

}  // namespace
}  // namespace weft::test
