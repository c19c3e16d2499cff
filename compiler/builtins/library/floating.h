// The formats of floating-point numbers, and the operations that are one instruction.

#pragma once

#include "prelude.h"

template <class T>
constexpr int kFractionBits = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
template <class T>
constexpr int kBias = (1 << (kBits<T> - kFractionBits<T> - 2)) - 1;
template <class T>
constexpr Unsigned<T> kSignBit = Unsigned<T>(1) << (kBits<T> - 1);
template <class T>
constexpr Unsigned<T> kFractionMask = (Unsigned<T>(1) << kFractionBits<T>) - 1;
template <class T>
constexpr T kInfinity = T(__builtin_inff());
template <class T>
constexpr T kNan = T(__builtin_nanf(""));
template <class T>
constexpr T kSmallestNormal = sizeof(T) == 2 ? T(HALF_MIN) : sizeof(T) == 4 ? T(FLT_MIN) : T(DBL_MIN);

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
