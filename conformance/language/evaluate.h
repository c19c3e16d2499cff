#pragma once

// Evaluates an expression of OpenCL C over lists of values.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "conformance/support/kit.h"

namespace weft::test {

using Half = _Float16;

template <typename T>
constexpr bool kIsFloating = std::is_floating_point_v<T> || std::is_same_v<T, Half>;

template <typename T>
using Bits = std::conditional_t<
    sizeof(T) == 8, uint64_t,
    std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>>;

template <typename T>
std::string typeName() {
  constexpr int kSizeClass = std::bit_width(sizeof(T)) - 1;
  if (kIsFloating<T>) {
    return std::array{"", "half", "float", "double"}[kSizeClass];
  }
  return std::string(std::is_signed_v<T> ? "" : "u") + std::array{"char", "short", "int", "long"}[kSizeClass];
}

inline const std::string kEnableHalf = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

/// The value of each expression for each `x`, `y` and `z`. `T` is the type of `x`; `t` and `n` are spare variables of
/// that type and of `int`.
template <typename Result, typename X, typename Y = X, typename Z = X>
std::vector<std::vector<Result>> evaluateEach(const std::vector<std::string>& expressions, const std::vector<X>& x,
                                              std::vector<Y> y = {}, std::vector<Z> z = {},
                                              const std::string& options = "") {
  y.resize(x.size());
  z.resize(x.size());
  std::string source = kEnableHalf + "typedef " + typeName<X>() + " T;\nkernel void k(global " + typeName<Result>() +
                       "* out, global T* xs, global " + typeName<Y>() + "* ys, global " + typeName<Z>() + "* zs) {\n" +
                       "size_t i = get_global_id(0); T x = xs[i], t; int n;\n" + typeName<Y>() + " y = ys[i];\n" +
                       typeName<Z>() + " z = zs[i];\n";
  for (const std::string& expression : expressions) {
    source += "out[i] = (" + expression + "); out += get_global_size(0);\n";
  }
  const Buffer<Result> out(x.size() * expressions.size());
  Kernel(source + "}", options).run({x.size()}, out, Buffer<X>(x), Buffer<Y>(y), Buffer<Z>(z));
  const std::vector<Result> all = out.read();
  return tabulate(expressions.size(), [&](size_t row) {
    return std::vector<Result>(all.begin() + row * x.size(), all.begin() + (row + 1) * x.size());
  });
}

/// Runs `body` for one work-item, and returns the first `count` elements of its `out`.
template <typename T>
std::vector<T> outputOf(const std::string& body, size_t count, const std::string& options = "") {
  const Buffer<T> out(count);
  Kernel(kEnableHalf + "kernel void k(global " + typeName<T>() + "* out) {\n" + body + "\n}", options).run({1}, out);
  return out.read();
}

inline std::mt19937_64 repeatableRandom() { return std::mt19937_64(1); }  // NOLINT(bugprone-random-generator-seed)

/// The ends of the type's range, every power of two and its neighbours, and numbers of every length.
template <typename T>
std::vector<T> awkwardIntegers() {
  std::mt19937_64 random = repeatableRandom();
  std::vector<T> values;
  for (unsigned bit = 0; bit < sizeof(T) * 8; ++bit) {
    const uint64_t power = uint64_t{1} << bit;
    for (const uint64_t value : {power - 1, power, power + 1, power | random() % power}) {
      values.insert(values.end(), {T(value), T(-value)});
    }
  }
  return values;
}

/// Equal, zeros of the same sign, or both NaN.
template <typename T>
bool isSame(T a, T b) {
  return std::bit_cast<Bits<T>>(a) == std::bit_cast<Bits<T>>(b) || (std::isnan(double(a)) && std::isnan(double(b)));
}

}  // namespace weft::test
