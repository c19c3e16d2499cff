// Written by derive_coefficients.py.

#pragma once

#include "floating.h"

// exp(x), on [-0.3466, 0.3466].
INLINE float expNearZero(float x) {  // Error 9.2e-08
  return horner(x, 0x1p+0f, 0x1.fffff6p-1f, 0x1.fffdc6p-2f, 0x1.555a7ap-3f, 0x1.573a2ap-5f, 0x1.0fa34p-7f);
}
INLINE double expNearZero(double x) {  // Error 3.8e-18
  return horner(x, 0x1p+0, 0x1p+0, 0x1.000000000000ap-1, 0x1.55555555554fap-3, 0x1.55555555505d2p-5,
                0x1.1111111127581p-7, 0x1.6c16c184c7af8p-10, 0x1.a01a012e621c1p-13, 0x1.a019984db6bf3p-16,
                0x1.71df181991896p-19, 0x1.28af1f1febbc3p-22, 0x1.ad9af688a8943p-26);
}

// exp2(x), on [-0.5001, 0.5001].
INLINE float exp2NearZero(float x) {  // Error 9.3e-08
  return horner(x, 0x1p+0f, 0x1.62e42ap-1f, 0x1.ebf9c2p-3f, 0x1.c6b6dcp-5f, 0x1.3ce8bep-7f, 0x1.5bd88p-10f);
}
INLINE double exp2NearZero(double x) {  // Error 4.1e-18
  return horner(x, 0x1p+0, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d3p-5, 0x1.3b2ab6fba11f2p-7,
                0x1.5d87fe78b3e9fp-10, 0x1.4309130c02be2p-13, 0x1.ffcbfbf7fb41bp-17, 0x1.62bfcdd7f4ae6p-20,
                0x1.b5260f0897c5bp-24, 0x1.e611af6359f26p-28, 0x1.e80d254ff828ap-32);
}

// exp10(x), on [-0.1505, 0.1505].
INLINE float exp10NearZero(float x) {  // Error 9.2e-08
  return horner(x, 0x1p+0f, 0x1.26bb16p+1f, 0x1.5350d2p+1f, 0x1.047446p+1f, 0x1.2d818ep+0f, 0x1.12b6c8p-1f);
}
INLINE double exp10NearZero(double x) {  // Error 4.5e-18
  return horner(x, 0x1p+0, 0x1.26bb1bbb55516p+1, 0x1.53524c73cea6ep+1, 0x1.0470591de2b78p+1, 0x1.2bd7609fd694cp+0,
                0x1.1429ffd211de2p-1, 0x1.a7ed709be772dp-3, 0x1.16e4df171b536p-4, 0x1.41166763e2781p-6,
                0x1.48996ba15e6fdp-8, 0x1.2f6ada921f93bp-10, 0x1.f84a175160ad7p-13);
}

// exp2(x), on [-0.5001, 0.5001].
INLINE float fineExp2NearZero(float x) {  // Error 3.0e-09
  return horner(x, 0x1p+0f, 0x1.62e43p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7cp-5f, 0x1.3b2dep-7f, 0x1.5f0838p-10f,
                0x1.416b7ep-13f);
}
INLINE double fineExp2NearZero(double x) {  // Error 4.1e-18
  return horner(x, 0x1p+0, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d3p-5, 0x1.3b2ab6fba11f2p-7,
                0x1.5d87fe78b3e9fp-10, 0x1.4309130c02be2p-13, 0x1.ffcbfbf7fb41bp-17, 0x1.62bfcdd7f4ae6p-20,
                0x1.b5260f0897c5bp-24, 0x1.e611af6359f26p-28, 0x1.e80d254ff828ap-32);
}

// exp2(x), on [-0.5001, 0.5001].
INLINE float roughExp2NearZero(float x) {  // Error 1.0e-04
  return horner(x, 0x1p+0f, 0x1.62f5fep-1f, 0x1.f00cb4p-3f, 0x1.c2a1c6p-5f);
}

// (expm1(x) - x) / x^2, on [-0.3466, 0.3466].
INLINE float expm1Tail(float x) {  // Error 1.4e-08
  return horner(x, 0x1.fffffep-2f, 0x1.5554b4p-3f, 0x1.5556f4p-5f, 0x1.122544p-7f, 0x1.6b9992p-10f);
}
INLINE double expm1Tail(double x) {  // Error 2.9e-19
  return horner(x, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555555cp-5, 0x1.111111110f70ap-7, 0x1.6c16c16c150bcp-10,
                0x1.a01a01af97cb3p-13, 0x1.a01a01a579f16p-16, 0x1.71ddf94e74293p-19, 0x1.27e4ea86c30a1p-22,
                0x1.af5cd37c14618p-26, 0x1.1f4cd2087580dp-29);
}

// (log1p(x) - x) / x^2, on [-0.2929, 0.4142].
INLINE float log1pTail(float x) {  // Error 3.0e-08
  return horner(x, -0x1.fffffap-2f, 0x1.5556fp-2f, -0x1.0004a8p-2f, 0x1.98d3a2p-3f, -0x1.535c32p-3f, 0x1.317c96p-3f,
                -0x1.250548p-3f, 0x1.65f03cp-4f);
}

// log2(1 + x) / x, on [-0.2929, 0.4142].
INLINE float nativeLog2Ratio(float x) {  // Error 1.1e-06
  return horner(x, 0x1.71548ep+0f, -0x1.71568ep-1f, 0x1.ec295cp-2f, -0x1.6ffff2p-2f, 0x1.2ecd52p-2f, -0x1.13c26cp-2f,
                0x1.5f6482p-3f);
}

// log2(1 + x) / x, on [-0.2929, 0.4142].
INLINE float roughLog2Ratio(float x) {  // Error 3.5e-04
  return horner(x, 0x1.7138a4p+0f, -0x1.72d70ep-1f, 0x1.05c55ap-1f, -0x1.4fa2aap-2f);
}

// (2 atanh(s) - 2s) / s^3 for x = s^2, on [0.0, 0.02944].
INLINE double atanhTail(double x) {  // Error 1.2e-18
  return horner(x, 0x1.5555555555592p-1, 0x1.999999997ff18p-2, 0x1.24924941e164p-2, 0x1.c71c521447362p-3,
                0x1.74663ceeea01p-3, 0x1.39a1e8b1b0df1p-3, 0x1.2f03ba79470c3p-3);
}

// (2 atanh(s) - 2s) / (s^3 ln 2) for x = s^2, on [0.0, 0.02944].
INLINE float powTail(float x) {  // Error 7.9e-10
  return horner(x, 0x1.ec70d2p-1f, 0x1.274cap-1f, 0x1.b93ea2p-2f);
}

// (2 atanh(s) - 2s - 2s^3/3) / (s^5 ln 2) for x = s^2, on [0.0, 0.02944].
INLINE double powTail(double x) {  // Error 1.1e-20
  return horner(x, 0x1.2776c50ef9d24p-1, 0x1.a61762a759845p-2, 0x1.484b142198eacp-2, 0x1.0c9a63d6c9c98p-2,
                0x1.c69f8c153097fp-3, 0x1.87b0c1bcd0dafp-3, 0x1.85e91e9f5ee24p-3);
}

// sin(r) / r for x = r^2, on [0.0, 0.6896].
INLINE float octantSinRatio(float x) {  // Error 6.2e-09
  return horner(x, 0x1p+0f, -0x1.55553ep-3f, 0x1.110486p-7f, -0x1.9862b4p-13f);
}
INLINE double octantSinRatio(double x) {  // Error 7.9e-18
  return horner(x, 0x1p+0, -0x1.555555555553cp-3, 0x1.111111110e4e7p-7, -0x1.a01a0199ad46ap-13, 0x1.71de33721f4eap-19,
                -0x1.ae5cdbf9c0b85p-26, 0x1.5d23f72dcd9d5p-33);
}

// cos(r) for x = r^2, on [0.0, 0.6896].
INLINE float octantCos(float x) {  // Error 6.2e-08
  return horner(x, 0x1p+0f, -0x1.ffff92p-2f, 0x1.553882p-5f, -0x1.635944p-10f);
}
INLINE double octantCos(double x) {  // Error 1.4e-19
  return horner(x, 0x1p+0, -0x1p-1, 0x1.555555555554p-5, -0x1.6c16c16c1392cp-10, 0x1.a01a019a682ep-16,
                -0x1.27e4f6726146dp-22, 0x1.1ee8e0f9c704cp-29, -0x1.8f29691554f7p-37);
}

// sin(r) / r for x = r^2, on [0.0, 2.483].
INLINE float roughSinRatio(float x) {  // Error 1.1e-04
  return horner(x, 0x1.fff188p-1f, -0x1.53de08p-3f, 0x1.f1f564p-8f);
}

// sin(2 pi t) / t for x = t^2, on [0.0, 0.25].
INLINE float turnSinRatio(float x) {  // Error 1.1e-07
  return horner(x, 0x1.921facp+2f, -0x1.4abb42p+5f, 0x1.4662bp+6f, -0x1.325342p+6f, 0x1.49ac02p+5f, -0x1.88d0e2p+3f);
}

// cos(2 pi t) for x = t^2, on [0.0, 0.25].
INLINE float turnCos(float x) {  // Error 1.3e-08
  return horner(x, 0x1p+0f, -0x1.3bd3cap+4f, 0x1.03c1bap+6f, -0x1.55ce04p+6f, 0x1.e166b8p+5f, -0x1.9fe37p+4f,
                0x1.a3ebe6p+2f);
}

// (atan(t) - t) / t^3 for x = t^2, on [0.0, 1.0].
INLINE float atanTail(float x) {  // Error 1.5e-08
  return horner(x, -0x1.5554e6p-2f, 0x1.997ae8p-3f, -0x1.231bbp-3f, 0x1.b56ac2p-4f, -0x1.3683aep-4f, 0x1.64d1a4p-5f,
                -0x1.0fb248p-6f, 0x1.85f044p-9f);
}
INLINE double atanTail(double x) {  // Error 2.6e-17
  return horner(x, -0x1.5555555555464p-2, 0x1.9999999985c8ep-3, -0x1.2492491ffab4ep-3, 0x1.c71c70b04d58ep-4,
                -0x1.745d035037a3fp-4, 0x1.3b12be90ff18cp-4, -0x1.1108f18d56e2p-4, 0x1.e17b9102245eap-5,
                -0x1.ad405a66b3428p-5, 0x1.7f0c71b2491d7p-5, -0x1.4fa13c08340f9p-5, 0x1.17b6f832278c7p-5,
                -0x1.a8d725431a9e1p-6, 0x1.17e58df7b068fp-6, -0x1.2f97a932660a1p-7, 0x1.ff349dc063f46p-9,
                -0x1.3581b53b0cca3p-10, 0x1.dbb16552a71c8p-13, -0x1.5a9edd83b5e81p-16);
}

// (asin(s) - s) / s^3 for x = s^2, on [0.0, 0.25].
INLINE float asinTail(float x) {  // Error 5.0e-09
  return horner(x, 0x1.5555cap-3f, 0x1.33016ap-4f, 0x1.748a2cp-5f, 0x1.8bb536p-6f, 0x1.59cc94p-5f);
}
INLINE double asinTail(double x) {  // Error 1.5e-17
  return horner(x, 0x1.5555555555387p-3, 0x1.333333336f882p-4, 0x1.6db6db41d40f8p-5, 0x1.f1c72c6d3a8d6p-6,
                0x1.6e89ef7c4aad4p-6, 0x1.1c6c2790cd57ap-6, 0x1.c6f881df57092p-7, 0x1.8ee487f6e1851p-7,
                0x1.aab4cca9411b5p-8, 0x1.40b10f4ea1d26p-6, -0x1.0af37c3724a66p-6, 0x1.05cddfcc5f582p-5);
}

// log(erfc(x)) / x, on [0.0, 3.93].
INLINE float erfExponent(float x) {  // Error 2.0e-07
  return horner(x, -0x1.20dd78p+0f, -0x1.45f114p-1f, -0x1.a5a5aep-4f, 0x1.447312p-6f, -0x1.0d21ecp-10f, -0x1.290cbp-11f,
                0x1.ca8766p-14f);
}

// log(erfc(x)) / x, on [0.0, 5.93].
INLINE double erfExponent(double x) {  // Error 1.7e-17
  return horner(x, -0x1.20dd750429b6dp+0, -0x1.45f306dc9c883p-1, -0x1.a4f4e2a1b4249p-4, 0x1.3966859455547p-6,
                0x1.b6b68acbc5e9ep-13, -0x1.bca67c7c5bf1ep-10, 0x1.3565670f90b4cp-11, -0x1.b23d432b259e7p-16,
                -0x1.0e6fbff91e8b4p-14, 0x1.f210c1ec5e109p-16, -0x1.c02b6a8f35093p-19, -0x1.894d349a0c425p-19,
                0x1.ef2c4894e10d1p-20, -0x1.c77da04a6e047p-22, -0x1.4e430661183b7p-24, 0x1.d7a502c3b92f9p-24,
                -0x1.beebfee524302p-25, 0x1.17ed24e221932p-26, -0x1.015736829f0c4p-28, 0x1.63b6123aa8643p-31,
                -0x1.6f2370123a9d5p-34, 0x1.12c050ee70a08p-37, -0x1.1943f15bbe0dbp-41, 0x1.5f15bbbfcfc7dp-46,
                -0x1.90b49b3513bc5p-52);
}

// erfc(a) exp(a^2) (a + 2) for x = a / (a + 2), on [0.0, 0.84].
INLINE float erfcFactor(float x) {  // Error 4.9e-08
  return horner(x, 0x1p+1f, -0x1.41ba8ap+1f, 0x1.f1ef2ap-1f, 0x1.b78a88p-2f, -0x1.e3691p-3f, -0x1.9bd792p-5f,
                -0x1.2c4b94p-2f, 0x1.7dbcfep-2f, -0x1.e07f8ep-4f);
}

// (erfcFactor(x + 1/2) - 2) / (x + 1/2), on [-0.5, 0.432].
INLINE double erfcFactorSlope(double x) {  // Error 3.6e-17
  return horner(x, -0x1.f4f31c95a7114p+0, 0x1.2a3f2c40b0236p+0, -0x1.8227b33fe269ep-4, -0x1.93fdf28109271p-2,
                0x1.9c7d895fd855fp-4, 0x1.b4bfd690865fdp-3, -0x1.fa81b34c8875bp-6, -0x1.385b8ca0ed28bp-3,
                -0x1.1a453d2d40f54p-5, 0x1.aa6f3965665b5p-4, 0x1.67085a1b9f20cp-4, -0x1.2245679afc39cp-5,
                -0x1.b59a479c9537dp-4, -0x1.9d7fd20f57cf4p-5, 0x1.04bef14f10bebp-4, 0x1.c99420662632ep-4,
                0x1.5d9495a0ba74p-5, -0x1.608bdd81706b1p-4, -0x1.348df1e2a4dc8p-3, -0x1.296eb64ace416p-5,
                0x1.52ffa6fad3e28p-3, 0x1.24b0136a5a7b5p-3, -0x1.37d5ec7ccd021p-4, -0x1.a17d3b939e71ap-4);
}

// 1 / gamma(1 + x), on [0.0, 1.0].
INLINE double inverseFactorial(double x) {  // Error 3.1e-17
  return horner(x, 0x1p+0, 0x1.2788cfc6fb5c8p-1, -0x1.4fcf4026add0ep-1, -0x1.5815e8fdcfd93p-5, 0x1.5512321a1bbeap-3,
                -0x1.59af12766e33ep-5, -0x1.3b4abb31af40bp-7, 0x1.d917f0e347853p-8, -0x1.315b498d8d9e6p-10,
                -0x1.c4d85580dfd61p-13, 0x1.0ec2f309e53dfp-13, -0x1.652a3876b247p-16, -0x1.986895b7c2b83p-22,
                0x1.7b680dbcce894p-21, -0x1.8436bb5a2f329p-24);
}

// gamma(a) / (a^(a - 1/2) exp(-a)) for x = 1 / a, on [0.0, 0.0625].
INLINE double stirlingFactor(double x) {  // Error 7.3e-17
  return horner(x, 0x1.40d931ff62706p+1, 0x1.abcc42a9d5479p-3, 0x1.1d32d76163c16p-7, -0x1.b8797558c2d95p-8,
                -0x1.2d09638d9ed61p-11, 0x1.fa0e324b042f3p-10, 0x1.b5df81b245c17p-11, -0x1.06989592fe539p-7,
                0x1.aef532ab15c98p-6);
}

template <class T>
constexpr T kLn2High = sizeof(T) == 4 ? 0x1.62e4p-1f : 0x1.62e42fefa38p-1;
template <class T>
constexpr T kLn2Low = sizeof(T) == 4 ? 0x1.7f7d1cp-20f : 0x1.ef35793c7673p-45;
template <class T>
constexpr T kLog10Of2High = sizeof(T) == 4 ? 0x1.3442p-2f : 0x1.34413509f78p-2;
template <class T>
constexpr T kLog10Of2Low = sizeof(T) == 4 ? -0x1.95ec1p-19f : 0x1.fef311f12b358p-46;
template <class T>
constexpr T kTwiceLog2EHigh = sizeof(T) == 4 ? 0x1.715476p+1f : 0x1.71547652b82fep+1;
template <class T>
constexpr T kTwiceLog2ELow = sizeof(T) == 4 ? 0x1.4ae0cp-25f : 0x1.777d0ffda0d24p-55;
template <class T>
constexpr T kTwoThirdsLog2EHigh = sizeof(T) == 4 ? 0x1.ec709ep-1f : 0x1.ec709dc3a03fdp-1;
template <class T>
constexpr T kTwoThirdsLog2ELow = sizeof(T) == 4 ? -0x1.e2fe02p-28f : 0x1.d27f05548af0cp-55;
// Each part is positive, so that subtracting zero times it keeps the sign of zero.
template <class T>
constexpr T kPiHigh = sizeof(T) == 4 ? 0x1.921fb4p+1f : 0x1.921fb54442d18p+1;
template <class T>
constexpr T kPiMiddle = sizeof(T) == 4 ? 0x1.4442dp-23f : 0x1.1a62633145c06p-53;
template <class T>
constexpr T kPiLow = sizeof(T) == 4 ? 0x1.84698ap-47f : 0x1.c1cd129024e09p-106;

// The first word is the integer part.
static constant ulong kTwoOverPiBits[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

static constant float kLinearOfSrgb[] = {
    0x0p+0f,         0x1.3e4568p-12f, 0x1.3e4568p-11f, 0x1.dd681cp-11f, 0x1.3e4568p-10f, 0x1.8dd6c2p-10f,
    0x1.dd681cp-10f, 0x1.167cbap-9f,  0x1.3e4568p-9f,  0x1.660e14p-9f,  0x1.8dd6c2p-9f,  0x1.b6a31cp-9f,
    0x1.e1e31ep-9f,  0x1.07c38cp-8f,  0x1.1fcc2cp-8f,  0x1.390ffap-8f,  0x1.53936cp-8f,  0x1.6f5adep-8f,
    0x1.8c6a94p-8f,  0x1.aac6cp-8f,   0x1.ca7382p-8f,  0x1.eb74e2p-8f,  0x1.06e76cp-7f,  0x1.18c2a6p-7f,
    0x1.2b4e0ap-7f,  0x1.3e8b7cp-7f,  0x1.527cd6p-7f,  0x1.6723eep-7f,  0x1.7c8292p-7f,  0x1.929a88p-7f,
    0x1.a96d92p-7f,  0x1.c0fd68p-7f,  0x1.d94bbep-7f,  0x1.f25a44p-7f,  0x1.061552p-6f,  0x1.135f3ep-6f,
    0x1.210bb8p-6f,  0x1.2f1b8cp-6f,  0x1.3d8f84p-6f,  0x1.4c6866p-6f,  0x1.5ba6fap-6f,  0x1.6b4c04p-6f,
    0x1.7b5842p-6f,  0x1.8bcc74p-6f,  0x1.9ca958p-6f,  0x1.adefaap-6f,  0x1.bfa02p-6f,   0x1.d1bb74p-6f,
    0x1.e4425ap-6f,  0x1.f73586p-6f,  0x1.054ad4p-5f,  0x1.0f31bap-5f,  0x1.194fccp-5f,  0x1.23a55ep-5f,
    0x1.2e32c8p-5f,  0x1.38f86p-5f,   0x1.43f678p-5f,  0x1.4f2d64p-5f,  0x1.5a9d76p-5f,  0x1.664702p-5f,
    0x1.722a56p-5f,  0x1.7e47c8p-5f,  0x1.8a9fa4p-5f,  0x1.97323ap-5f,  0x1.a3ffd8p-5f,  0x1.b108dp-5f,
    0x1.be4d6cp-5f,  0x1.cbcdfap-5f,  0x1.d98ac6p-5f,  0x1.e7841cp-5f,  0x1.f5ba48p-5f,  0x1.0216cap-4f,
    0x1.096f26p-4f,  0x1.10e65cp-4f,  0x1.187c9p-4f,   0x1.2031e8p-4f,  0x1.280688p-4f,  0x1.2ffa92p-4f,
    0x1.380e2ap-4f,  0x1.404174p-4f,  0x1.489494p-4f,  0x1.5107acp-4f,  0x1.599adep-4f,  0x1.624e4ep-4f,
    0x1.6b221ep-4f,  0x1.74167p-4f,   0x1.7d2b66p-4f,  0x1.86612p-4f,   0x1.8fb7cp-4f,   0x1.992f68p-4f,
    0x1.a2c83ap-4f,  0x1.ac8256p-4f,  0x1.b65ddcp-4f,  0x1.c05aecp-4f,  0x1.ca79a8p-4f,  0x1.d4ba3p-4f,
    0x1.df1ca2p-4f,  0x1.e9a12p-4f,   0x1.f447cap-4f,  0x1.ff10bcp-4f,  0x1.04fe0cp-3f,  0x1.0a84fep-3f,
    0x1.101d44p-3f,  0x1.15c6eep-3f,  0x1.1b8208p-3f,  0x1.214ea6p-3f,  0x1.272cd4p-3f,  0x1.2d1ca2p-3f,
    0x1.331e1ep-3f,  0x1.393158p-3f,  0x1.3f566p-3f,   0x1.458d42p-3f,  0x1.4bd60ep-3f,  0x1.5230d4p-3f,
    0x1.589dap-3f,   0x1.5f1c84p-3f,  0x1.65ad8ap-3f,  0x1.6c50c4p-3f,  0x1.73063ep-3f,  0x1.79ce06p-3f,
    0x1.80a82ep-3f,  0x1.8794cp-3f,   0x1.8e93ccp-3f,  0x1.95a55ep-3f,  0x1.9cc986p-3f,  0x1.a40052p-3f,
    0x1.ab49cep-3f,  0x1.b2a60ap-3f,  0x1.ba1512p-3f,  0x1.c196f4p-3f,  0x1.c92bbep-3f,  0x1.d0d37cp-3f,
    0x1.d88e3ep-3f,  0x1.e05c0ep-3f,  0x1.e83cfcp-3f,  0x1.f03116p-3f,  0x1.f83866p-3f,  0x1.00297ep-2f,
    0x1.044072p-2f,  0x1.086116p-2f,  0x1.0c8b7p-2f,   0x1.10bf86p-2f,  0x1.14fd6p-2f,   0x1.194502p-2f,
    0x1.1d9676p-2f,  0x1.21f1bep-2f,  0x1.2656e4p-2f,  0x1.2ac5ecp-2f,  0x1.2f3edep-2f,  0x1.33c1cp-2f,
    0x1.384e98p-2f,  0x1.3ce56cp-2f,  0x1.418642p-2f,  0x1.46312p-2f,   0x1.4ae60ep-2f,  0x1.4fa51p-2f,
    0x1.546e2cp-2f,  0x1.59416cp-2f,  0x1.5e1edp-2f,   0x1.630664p-2f,  0x1.67f82ap-2f,  0x1.6cf428p-2f,
    0x1.71fa68p-2f,  0x1.770aecp-2f,  0x1.7c25bcp-2f,  0x1.814adcp-2f,  0x1.867a54p-2f,  0x1.8bb428p-2f,
    0x1.90f86p-2f,   0x1.9647p-2f,    0x1.9ba01p-2f,   0x1.a10394p-2f,  0x1.a67192p-2f,  0x1.abea1p-2f,
    0x1.b16d14p-2f,  0x1.b6faa4p-2f,  0x1.bc92c6p-2f,  0x1.c2357ep-2f,  0x1.c7e2d2p-2f,  0x1.cd9acap-2f,
    0x1.d35d6ap-2f,  0x1.d92ab6p-2f,  0x1.df02b8p-2f,  0x1.e4e57p-2f,   0x1.ead2e8p-2f,  0x1.f0cb26p-2f,
    0x1.f6ce2cp-2f,  0x1.fcdcp-2f,    0x1.017a56p-1f,  0x1.048c18p-1f,  0x1.07a34ap-1f,  0x1.0abfeep-1f,
    0x1.0de208p-1f,  0x1.11099ap-1f,  0x1.1436a8p-1f,  0x1.176932p-1f,  0x1.1aa13ep-1f,  0x1.1ddecap-1f,
    0x1.2121dep-1f,  0x1.246a7ap-1f,  0x1.27b8ap-1f,   0x1.2b0c54p-1f,  0x1.2e6598p-1f,  0x1.31c46ep-1f,
    0x1.3528dcp-1f,  0x1.3892ep-1f,   0x1.3c028p-1f,   0x1.3f77bcp-1f,  0x1.42f29ap-1f,  0x1.467318p-1f,
    0x1.49f93ep-1f,  0x1.4d850ap-1f,  0x1.511682p-1f,  0x1.54ada4p-1f,  0x1.584a78p-1f,  0x1.5becfep-1f,
    0x1.5f9538p-1f,  0x1.634328p-1f,  0x1.66f6d4p-1f,  0x1.6ab03ap-1f,  0x1.6e6f6p-1f,   0x1.723448p-1f,
    0x1.75fef4p-1f,  0x1.79cf64p-1f,  0x1.7da59ep-1f,  0x1.8181a4p-1f,  0x1.856378p-1f,  0x1.894b1cp-1f,
    0x1.8d3892p-1f,  0x1.912bdep-1f,  0x1.9525p-1f,    0x1.9923fep-1f,  0x1.9d28d8p-1f,  0x1.a13392p-1f,
    0x1.a5442cp-1f,  0x1.a95aacp-1f,  0x1.ad771p-1f,   0x1.b1995ep-1f,  0x1.b5c198p-1f,  0x1.b9efbep-1f,
    0x1.be23d4p-1f,  0x1.c25ddep-1f,  0x1.c69ddcp-1f,  0x1.cae3d2p-1f,  0x1.cf2fcp-1f,   0x1.d381aap-1f,
    0x1.d7d994p-1f,  0x1.dc377ep-1f,  0x1.e09b6ap-1f,  0x1.e5055cp-1f,  0x1.e97556p-1f,  0x1.edeb5cp-1f,
    0x1.f2676cp-1f,  0x1.f6e98cp-1f,  0x1.fb71bcp-1f,  0x1p+0f};
