// What every file of the library starts from. The library is C++ for OpenCL; whatever is in namespace `builtin` is
// exported under its own name and parameter types, so a class template there is a family of overloads.

#pragma once

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

extern "C" {
#include "compiler/builtins/primitives.h"
}

#define FLAT __attribute__((always_inline))
#define INLINE static inline FLAT

/// A rare and long path, which stays a call.
#define RARE static __attribute__((cold, noinline))

#define UNLIKELY(condition) __builtin_expect(condition, false)

#define FOR_SIGNED(Family)       \
  template struct Family<char>;  \
  template struct Family<short>; \
  template struct Family<int>;   \
  template struct Family<long>

#define FOR_UNSIGNED(Family)      \
  template struct Family<uchar>;  \
  template struct Family<ushort>; \
  template struct Family<uint>;   \
  template struct Family<ulong>

#define FOR_INTEGERS(Family) \
  FOR_SIGNED(Family);        \
  FOR_UNSIGNED(Family)

#define FOR_FLOAT_AND_DOUBLE(Family) \
  template struct Family<float>;     \
  template struct Family<double>

template <class T, int kWidth>
using Vector = T __attribute__((ext_vector_type(kWidth)));

template <class T>
constexpr int kBits = sizeof(T) * 8;

template <class T>
constexpr bool kIsSigned = T(-1) < T(0);

template <class T>
constexpr bool kIsFloating = __is_floating_point(T);

template <int kBytes>
struct IntegerOfSize;
template <>
struct IntegerOfSize<1> {
  using Signed = char;
  using Unsigned = uchar;
};
template <>
struct IntegerOfSize<2> {
  using Signed = short;
  using Unsigned = ushort;
};
template <>
struct IntegerOfSize<4> {
  using Signed = int;
  using Unsigned = uint;
};
template <>
struct IntegerOfSize<8> {
  using Signed = long;
  using Unsigned = ulong;
};

template <class T>
using Signed = typename IntegerOfSize<sizeof(T)>::Signed;
template <class T>
using Unsigned = typename IntegerOfSize<sizeof(T)>::Unsigned;

template <class To, class From>
INLINE To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

template <class T>
INLINE Unsigned<T> bitsOf(T value) {
  return bitCast<Unsigned<T>>(value);
}

/// Each is one instruction on x86. Where either argument is NaN they give the second.
template <class T>
INLINE T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
INLINE T greater(T a, T b) {
  return a > b ? a : b;
}

/// A NaN stays a NaN.
template <class T>
INLINE T bounded(T value, T lowest, T highest) {
  return lesser(highest, greater(lowest, value));
}

/// The upper half of a 128-bit product. It is made from 32-bit halves, since vector units have no wider product.
INLINE ulong highProduct(ulong a, ulong b) {
  const ulong aLow = uint(a);
  const ulong bLow = uint(b);
  const ulong first = (a >> 32) * bLow + (aLow * bLow >> 32);
  const ulong second = aLow * (b >> 32) + uint(first);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
