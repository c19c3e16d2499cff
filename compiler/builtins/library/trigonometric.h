// An angle is reduced by a whole number of quarter turns, which serves for sine and cosine at once. The `half_` forms
// take half turns, and need only one polynomial.

#pragma once

#include "coefficients.h"

template <class T>
struct SinCos {
  T sin;
  T cos;
};

/// x - count * pi * share, for a `share` that is a power of two.
template <class T>
INLINE T subtractPis(T x, T count, T share = 1) {
  x = precise(count, -kPiHigh<T> * share, x);
  x = precise(count, -kPiMiddle<T> * share, x);
  return mulAdd(count, -kPiLow<T> * share, x);
}

/// Negates `value` if the lowest bit of `count` is set.
template <class T>
INLINE T negateIfOdd(T value, Unsigned<T> count) {
  return bitCast<T>(bitsOf(value) ^ count << (kBits<T> - 1));
}

/// Of r + quarters * pi / 2, where r is within an eighth of a turn.
template <class T>
INLINE SinCos<T> sinCosOfReduced(T r, Unsigned<T> quarters) {
  const T sine = r * octantSinRatio(r * r);
  const T cosine = octantCos(r * r);
  const bool isOdd = Signed<T>(quarters << (kBits<T> - 1)) < 0;
  return {negateIfOdd(isOdd ? cosine : sine, quarters >> 1), negateIfOdd(isOdd ? sine : cosine, (quarters + 1) >> 1)};
}

/// Of x half turns. The sign of a zero is arbitrary.
template <class T>
INLINE SinCos<T> sinCosPi(T x) {
  x = mulAdd(roundToEven(x / 2), T(-2), x);
  const T packed = mulAdd(x, T(2), kRounder<T>);
  return sinCosOfReduced(mulAdd(packed - kRounder<T>, T(-0.5), x) * T(M_PI), bitsOf(packed));
}

/// An angle as r + count * pi, where r is within a quarter of a turn, and its sine is that of r or the opposite.
template <class T>
struct HalfTurns {
  T r;
  Unsigned<T> count;
};

template <class T>
INLINE HalfTurns<T> reduceForSin(T x) {
  const T packed = mulAdd(x, T(M_1_PI), kRounder<T>);
  return {subtractPis(x, packed - kRounder<T>), bitsOf(packed)};
}

/// cos(x) = sin(x + pi / 2)
template <class T>
INLINE HalfTurns<T> reduceForCos(T x) {
  const T packed = mulAdd(x, T(M_1_PI), T(0.5)) + kRounder<T>;
  return {subtractPis(x, packed - kRounder<T> - T(0.5)), bitsOf(packed)};
}
