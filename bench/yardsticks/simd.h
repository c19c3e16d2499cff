#pragma once

#include <cstring>

#include "bench/yardsticks/all_cores.h"

/// Marks code that takes on the instruction set of whatever calls it.
#define WEFT_INLINE __attribute__((always_inline))

namespace weft::bench {

/// The compiler's vector types for a register of `Width` floats.
template <int Width>
struct Simd {
  static constexpr int kWidth = Width;
  // GCC drops the attribute from a `using`.
  typedef float Floats __attribute__((vector_size(4 * Width)));  // NOLINT(modernize-use-using)
  typedef int Ints __attribute__((vector_size(4 * Width)));      // NOLINT(modernize-use-using)

  WEFT_INLINE static Floats load(const float* from) {
    Floats lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
  }

  WEFT_INLINE static void store(void* into, const auto& lanes) { std::memcpy(into, &lanes, sizeof lanes); }

  /// Of positive normal numbers, by the steps that Weft's `rsqrt` takes.
  WEFT_INLINE static Floats inverseRoot(const Floats& x) {
    const auto guess = __builtin_bit_cast(Floats, 0x5f0b4000 - (__builtin_bit_cast(Ints, x) >> 1));
    const Floats rough = guess * (1.891F - x * guess * guess);
    const Floats residue = 1 - x * rough * rough;
    return rough * residue * (residue * 0.375F + 0.5F) + rough;
  }

  WEFT_INLINE static float sum(const Floats& lanes) {
    float total = 0;
    for (int lane = 0; lane < Width; ++lane) {
      total += lanes[lane];
    }
    return total;
  }

  WEFT_INLINE static bool any(const Ints& mask) {
    int merged = 0;
    for (int lane = 0; lane < Width; ++lane) {
      merged |= mask[lane];
    }
    return merged != 0;
  }
};

#if defined(__x86_64__)
__attribute__((target("avx512f,fma"))) void withAvx512(const auto& body, int index) { body(Simd<16>{}, index); }
__attribute__((target("avx2,fma"))) void withAvx2(const auto& body, int index) { body(Simd<8>{}, index); }
#endif

/// Calls `body(simd, index)` for each index below `count`, on all cores and with the widest vectors that they have.
/// `body` must be WEFT_INLINE.
void withSimdOnAllCores(int count, const auto& body) {
  onAllCores(count, [&](int index) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f")) {
      return withAvx512(body, index);
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      return withAvx2(body, index);
    }
#endif
    body(Simd<4>{}, index);
  });
}

}  // namespace weft::bench
