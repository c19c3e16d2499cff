// x^y = 2^(y log2(x)). The product magnifies the error of the logarithm, which is therefore kept in two parts.

#pragma once

#include "exponential.h"
#include "logarithm.h"

/// An unevaluated sum.
template <class T>
struct Pair {
  T high;
  T low;
};

template <class T>
INLINE Pair<T> multiply(Pair<T> a, Pair<T> b) {
  const T high = a.high * b.high;
  return {high, mulAdd(a.low, b.high, mulAdd(a.high, b.low, precise(a.high, b.high, -high)))};
}

/// `larger` must be zero, or have an exponent no less than that of `smaller`.
template <class T>
INLINE Pair<T> add(Pair<T> larger, Pair<T> smaller) {
  const T high = larger.high + smaller.high;
  return {high, (larger.high - high) + smaller.high + (larger.low + smaller.low)};
}

/// log2(1 + f) = 2 atanh(s) / log(2), where s = f / (2 + f).
template <class T>
INLINE Pair<T> longLog2(Split<T> x) {
  const T f = x.fraction;
  const T inverse = 1 / (2 + f);
  const T quotient = f * inverse;
  const Pair<T> s{quotient, precise(-quotient, f, mulAdd(quotient, T(-2), f)) * inverse};
  const Pair<T> slope{kTwiceLog2EHigh<T>, kTwiceLog2ELow<T>};
  if constexpr (sizeof(T) == 4) {
    const T square = s.high * s.high;
    const T high = precise(s.high, slope.high, x.exponent);
    const T low = mulAdd(s.low, slope.high, precise(s.high, slope.high, x.exponent - high));
    return {high, mulAdd(s.high, mulAdd(square, powTail(square), slope.low), low)};
  } else {
    const Pair<T> square = multiply(s, s);
    const Pair<T> cubic =
        add<T>({kTwoThirdsLog2EHigh<T>, kTwoThirdsLog2ELow<T>}, {square.high * powTail(square.high), -0.0});
    return add<T>({x.exponent, -0.0}, multiply(s, add(slope, multiply(square, cubic))));
  }
}

/// For a finite y and a finite, positive x.
template <class T>
INLINE T ordinaryPower(T x, T y) {
  const Pair<T> logarithm = longLog2(split(x));
  const T estimate = boundExponent(y * (logarithm.high + logarithm.low), 1);
  const auto n = Exponent<T>::nearest(estimate, 1);
  const T r = mulAdd(y, logarithm.low, precise(y, logarithm.high, -n.value()));
  // Where the estimate was bounded, r is large or NaN, and any r near zero gives the same result.
  return n.scale(fineExp2NearZero(magnitude(r) < 1 ? r : 0), estimate);
}
