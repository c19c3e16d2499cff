#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

/// Rows in flight, to hide the latency of each step.
constexpr int kRows = 4;
/// The limit is a multiple of this.
constexpr int kStepsPerTest = 4;

/// The steps of a block of points, one vector wide and kRows high.
template <typename S>
WEFT_INLINE inline auto escapeSteps(const typename S::Floats& cr, const std::array<float, kRows>& ci, int limit) {
  std::array<typename S::Floats, kRows> zr{};
  std::array<typename S::Floats, kRows> zi{};
  std::array<typename S::Ints, kRows> steps{};
  const auto advance = [&](int row) WEFT_INLINE {
    const auto square = zi[row] * zi[row];
    // A point that has escaped never comes back, so no mask is kept.
    const typename S::Ints inside = zr[row] * zr[row] + square <= 4.0F;
    steps[row] -= inside;
    zi[row] = (zr[row] + zr[row]) * zi[row] + ci[row];
    zr[row] = zr[row] * zr[row] + (cr - square);
    return inside;
  };
  for (int step = 0; step < limit; step += kStepsPerTest) {
    typename S::Ints anyInside{};
    for (int repeat = 0; repeat < kStepsPerTest; ++repeat) {
      anyInside = typename S::Ints{};
      for (int row = 0; row < kRows; ++row) {
        anyInside |= advance(row);
      }
    }
    if (!S::any(anyInside)) {
      break;
    }
  }
  return steps;
}

void run(const Launch& launch) {
  int* const image = launch.buffer<int>(0);
  const auto left = launch.scalar<float>(1);
  const auto top = launch.scalar<float>(2);
  const auto pixelSize = launch.scalar<float>(3);
  const auto width = launch.scalar<int>(4);
  const auto limit = launch.scalar<int>(5);
  withSimdOnAllCores(launch.global.extent[1] / kRows, [=]<typename S>(S, int band) WEFT_INLINE {
    std::array<float, kRows> ci{};
    for (int row = 0; row < kRows; ++row) {
      ci[row] = top + (band * kRows + row) * pixelSize;
    }
    for (int x = 0; x < width; x += S::kWidth) {
      typename S::Floats cr{};
      for (int lane = 0; lane < S::kWidth; ++lane) {
        cr[lane] = left + (x + lane) * pixelSize;
      }
      const auto steps = escapeSteps<S>(cr, ci, limit);
      for (int row = 0; row < kRows; ++row) {
        S::store(image + (band * kRows + row) * width + x, steps[row]);
      }
    }
  });
}

const Yardstick kYardstick("mandelbrot", "mandelbrot", run);

}  // namespace
}  // namespace weft::bench
