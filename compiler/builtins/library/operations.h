// What collectives combine values with.

#pragma once

#include "floating.h"

template <class T>
INLINE T highest() {
  return kIsFloating<T> ? T(INFINITY) : T(~0UL >> (64 - kBits<T> + kIsSigned<T>));
}

template <class T>
INLINE T lowest() {
  return kIsFloating<T> ? T(-INFINITY) : T(-highest<T>() - 1);
}

#define OPERATION(Name, identityValue, expression)  \
  template <class T>                                \
  struct Name {                                     \
    static T identity() { return identityValue; }   \
    static T apply(T a, T b) { return expression; } \
  }

/// Sums and products of integers wrap, which the signed types do not promise.
template <class T>
INLINE auto wrapping(T value) {
  if constexpr (kIsFloating<T>) {
    return value;
  } else if constexpr (sizeof(T) == 8) {
    return ulong(value);
  } else {
    return uint(value);
  }
}

OPERATION(Add, 0, wrapping(a) + wrapping(b));
OPERATION(Multiply, 1, wrapping(a) * wrapping(b));
OPERATION(Min, highest<T>(), lesserNumber(a, b));
OPERATION(Max, lowest<T>(), greaterNumber(a, b));
OPERATION(And, ~0, a& b);
OPERATION(Or, 0, a | b);
OPERATION(Xor, 0, a ^ b);
