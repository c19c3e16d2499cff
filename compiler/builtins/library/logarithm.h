// log(x) = e log(2) + log(1 + f), where x = 2^e (1 + f) and 1 + f is within a factor of sqrt(2) of one.

#pragma once

#include "coefficients.h"

template <class T>
struct Split {
  T exponent;
  T fraction;
};

template <class T>
INLINE bool isPositiveNormal(T x) {
  return bitsOf(x) - bitsOf(kSmallestNormal<T>) < bitsOf(kInfinity<T>) - bitsOf(kSmallestNormal<T>);
}

/// For a positive normal number. Any other gives some finite result.
template <class T>
INLINE Split<T> splitNormal(T x) {
  const Unsigned<T> shifted = bitsOf(x) - bitsOf(T(M_SQRT1_2));
  const T fraction = bitCast<T>((shifted & kFractionMask<T>)+bitsOf(T(M_SQRT1_2))) - 1;
  if constexpr (sizeof(T) == 4) {
    return {T(int(shifted) >> kFractionBits<T>), fraction};
  } else {
    // Before AVX-512, vectors of 64-bit integers can be neither shifted with their sign nor converted.
    const ulong biased = (shifted + bitsOf(1.0)) >> kFractionBits<T>;
    return {bitCast<T>(biased | bitsOf(kRounder<T>)) - (kRounder<T> + kBias<T>), fraction};
  }
}

/// Where the logarithm is infinite or NaN, so is the exponent.
template <class T>
INLINE Split<T> split(T x) {
  Split<T> parts = splitNormal(x);
  if (UNLIKELY(!isPositiveNormal(x))) {
    parts = splitNormal(x * T(0x1p64));
    const T extreme = x == 0 ? -kInfinity<T> : x < 0 ? kNan<T> : x;
    parts.exponent = x > 0 && x < kInfinity<T> ? parts.exponent - 64 : extreme;
  }
  return parts;
}

INLINE float log1pNearZero(float f) { return mulAdd(f * f, log1pTail(f), f); }

/// log(1 + f) = 2 atanh(s), where s = f / (2 + f), and so 2s = f - sf.
INLINE double log1pNearZero(double f) {
  const double s = f / (2 + f);
  return mulAdd(s, mulAdd(s * s, atanhTail(s * s), -f), f);
}

template <class T>
INLINE T binaryLogarithm(T x) {
  const Split<T> parts = split(x);
  return mulAdd(log1pNearZero(parts.fraction), T(M_LOG2E), parts.exponent);
}
