// The formats of floating-point numbers, and the operations that are one instruction.

#pragma once

#include "prelude.h"

template <class T>
constexpr int kFractionBits = sizeof(T) == 2   ? 10
                              : sizeof(T) == 4 ? 23
                                               : 52;
template <class T>
constexpr int kBias = (1 << (kBits<T> - kFractionBits<T> - 2)) - 1;
template <class T>
constexpr Unsigned<T> kSignBit = Unsigned<T>(1) << (kBits<T> - 1);
template <class T>
constexpr Unsigned<T> kFractionMask = (Unsigned<T>(1) << kFractionBits<T>)-1;
template <class T>
constexpr T kInfinity = T(__builtin_inff());
template <class T>
constexpr T kNan = T(__builtin_nanf(""));
template <class T>
constexpr T kSmallestNormal = sizeof(T) == 2   ? T(HALF_MIN)
                              : sizeof(T) == 4 ? T(FLT_MIN)
                                               : T(DBL_MIN);

#define FROM_INTRINSIC(name, intrinsic) \
  template <class T>                    \
  INLINE T name(T x) {                  \
    return intrinsic(x);                \
  }

FROM_INTRINSIC(magnitude, __builtin_elementwise_abs)
FROM_INTRINSIC(squareRoot, __builtin_elementwise_sqrt)
FROM_INTRINSIC(roundDown, __builtin_elementwise_floor)
FROM_INTRINSIC(roundUp, __builtin_elementwise_ceil)
FROM_INTRINSIC(roundToZero, __builtin_elementwise_trunc)
FROM_INTRINSIC(roundToEven, __builtin_elementwise_roundeven)

template <class T>
INLINE T withSignOf(T value, T sign) {
  return __builtin_elementwise_copysign(value, sign);
}

/// Rounded once, and slow on a CPU that has no such instruction.
template <class T>
INLINE T fused(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

/// Rounded once or twice, whichever is faster.
template <class T>
INLINE T mulAdd(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

template <class T>
INLINE bool isNan(T x) {
  return x != x;
}

/// These two pass over a NaN.
template <class T>
INLINE T lesserNumber(T a, T b) {
  return isNan(b) ? a : lesser(a, b);
}

template <class T>
INLINE T greaterNumber(T a, T b) {
  return isNan(b) ? a : greater(a, b);
}

template <class T>
INLINE bool isInfinite(T x) {
  return magnitude(x) == kInfinity<T>;
}

template <class T>
INLINE bool isFinite(T x) {
  return magnitude(x) < kInfinity<T>;
}

template <class T>
INLINE bool hasSignBit(T x) {
  return bitCast<Signed<T>>(x) < 0;
}

/// As `fused`, but a CPU without the instruction may round a float result twice, first to double.
template <class T>
INLINE T precise(T a, T b, T c) {
  if constexpr (sizeof(T) == 4) {
    return __weft_has_fma() ? fused(a, b, c) : T(double(a) * double(b) + double(c));
  } else {
    return fused(a, b, c);
  }
}

/// The polynomial with these coefficients, lowest power first.
template <class T, class... Rest>
INLINE T horner(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return mulAdd(horner(x, rest...), x, first);
  }
}

template <class T>
INLINE T inverseRoot(T x) {
  return 1 / squareRoot(x);
}

/// Within 1.03 ulp, and faster than the divider. The CPU's own estimate would make results differ between makers.
INLINE float inverseRoot(float x) {
  constexpr uint kLeast = 1 << kFractionBits<float>;
  // Halving the bits roughly halves the logarithm. One step of Newton's then gives 10 bits, and one of third order all.
  const float guess = bitCast<float>(0x5f0b4000 - (bitsOf(x) >> 1));
  const float rough = guess * mulAdd(-(x * guess), guess, 1.891f);
  const float residue = mulAdd(-(x * rough), rough, 1.0f);
  const float root = mulAdd(rough * residue, mulAdd(residue, 0.375f, 0.5f), rough);
  if (UNLIKELY(!__weft_has_fma() || bitsOf(x) - kLeast >= bitsOf(kInfinity<float>) - kLeast)) {
    return 1 / squareRoot(x);
  }
  return root;
}

/// Adding this rounds a small number to an integer, and leaves that integer in the low bits of the sum.
template <class T>
constexpr T kRounder = sizeof(T) == 4 ? 0x1.8p23 : 0x1.8p52;

/// One value for float, and another for double.
template <class T>
static constexpr T byPrecision(double forFloat, double forDouble) {
  return T(sizeof(T) == 4 ? forFloat : forDouble);
}

/// Whether a sum of squares has neither overflowed nor lost bits to underflow.
template <class T>
INLINE bool isSafeSum(T sum) {
  constexpr Unsigned<T> kLeast = Unsigned<T>(2 * kFractionBits<T>) << kFractionBits<T>;
  return bitsOf(sum) - kLeast < bitsOf(kInfinity<T>) - kLeast;
}

/// A power of two that brings the squares of numbers with an unsafe `sum` back into range.
template <class T>
INLINE T rescueFactor(T sum) {
  return sum < 1 ? byPrecision<T>(0x1p100, 0x1p600) : byPrecision<T>(0x1p-66, 0x1p-514);
}
