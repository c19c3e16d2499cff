// b^x = 2^n * b^r, where n is the integer nearest to x log2(b), and r = x - n log_b(2) is small.

#pragma once

#include "coefficients.h"

/// An integer exponent, held both as a number and in the low bits of one.
template <class T>
struct Exponent {
  /// Two biases, since `scale` splits the power into two factors.
  static constexpr T kOffset = kRounder<T> + 2 * kBias<T>;

  T packed;

  static Exponent nearest(T x, T factor) { return {mulAdd(x, factor, kOffset)}; }

  T value() const { return packed - kOffset; }

  /// 2^(n + shift), which must be a normal number.
  T power(int shift = 0) const {
    return bitCast<T>((bitsOf(packed) + Unsigned<T>(shift - kBias<T>)) << kFractionBits<T>);
  }

  /// 2^n * x, which may overflow or underflow. `sign` is any number that has the sign of n.
  T scale(T x, T sign) const {
    if (__weft_has_scaling()) {
      return __builtin_elementwise_ldexp(x, int(bitsOf(packed) - bitsOf(kOffset)));
    }
    const T second = hasSignBit(sign) ? byPrecision<T>(0x1p-64, 0x1p-512) : byPrecision<T>(0x1p64, 0x1p512);
    return x * bitCast<T>((bitsOf(packed) << kFractionBits<T>)-bitsOf(second)) * second;
  }
};

/// Brings x to where b^x has just become zero or infinite, if it is beyond.
template <class T>
INLINE T boundExponent(T x, double logOf2) {
  return bounded(x, byPrecision<T>(-180 * logOf2, -1200 * logOf2), byPrecision<T>(130 * logOf2, 1026 * logOf2));
}

template <class T>
INLINE T subtractLn2s(T x, T count) {
  return mulAdd(count, -kLn2Low<T>, mulAdd(count, -kLn2High<T>, x));
}

/// exp(x) * factor, which does not overflow merely because exp(x) does.
template <class T>
INLINE T expTimes(T x, T factor) {
  x = boundExponent(x, M_LN2);
  const auto n = Exponent<T>::nearest(x, T(M_LOG2E));
  return n.scale(expNearZero(subtractLn2s(x, n.value())) * factor, x);
}

template <class T, class Polynomial>
INLINE T exp2With(T x, Polynomial nearZero) {
  x = boundExponent(x, 1);
  const auto n = Exponent<T>::nearest(x, 1);
  return n.scale(nearZero(x - n.value()), x);
}

template <class T>
INLINE T expm1NearZero(T x) {
  return mulAdd(x * x, expm1Tail(x), x);
}

/// For an x so moderate that 2^n is a normal number.
template <class T>
INLINE T moderateExpm1(T x) {
  const auto n = Exponent<T>::nearest(x, T(M_LOG2E));
  return mulAdd(expm1NearZero(subtractLn2s(x, n.value())), n.power(), n.power() - 1);
}

/// Beyond this, exp(x) swamps one, and exp(-x) vanishes beside it.
template <class T>
constexpr T kSwamping = byPrecision<T>(18, 38);
