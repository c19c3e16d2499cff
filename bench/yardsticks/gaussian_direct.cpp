#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

constexpr int kRadius = 5;
constexpr int kTaps = 2 * kRadius + 1;
constexpr int kBand = 16;
constexpr int kVectors = 8;

/// Blurs kVectors vectors of one row, given the top left corner of their window.
template <typename S>
WEFT_INLINE inline void blur(float* into, const float* window, int pitch, const float* weights) {
  std::array<typename S::Floats, kVectors> sums{};
  for (int i = 0; i < kTaps; ++i) {
    for (int j = 0; j < kTaps; ++j) {
      for (int vector = 0; vector < kVectors; ++vector) {
        sums[vector] += weights[i * kTaps + j] * S::load(window + i * pitch + j + vector * S::kWidth);
      }
    }
  }
  S::store(into, sums);
}

/// A core turns a band of rows into floats with the edges repeated, after which all 121 taps are plain loads.
void run(const Launch& launch) {
  uint8_t* const blurred = launch.buffer<uint8_t>(0);
  const uint8_t* const image = launch.buffer<uint8_t>(1);
  const float* const weights = launch.buffer<float>(2);
  const auto width = launch.scalar<int>(3);
  const auto height = launch.scalar<int>(4);
  withSimdOnAllCores(divideUp(height, kBand), [=]<typename S>(S, int band) WEFT_INLINE {
    const int top = band * kBand;
    const int pitch = roundUp(width, kVectors * S::kWidth) + 2 * kRadius;
    std::vector<float> padded((kBand + 2 * kRadius) * pitch);
    for (int i = 0; i < kBand + 2 * kRadius; ++i) {
      const uint8_t* const row = image + std::clamp(top + i - kRadius, 0, height - 1) * width;
      float* const copy = &padded[i * pitch];
      std::fill_n(copy, kRadius, row[0]);
      std::copy_n(row, width, copy + kRadius);
      std::fill_n(copy + kRadius + width, kRadius, row[width - 1]);
    }
    std::vector<float> sums(pitch);
    for (int y = top; y < std::min(top + kBand, height); ++y) {
      for (int x = 0; x < width; x += kVectors * S::kWidth) {
        blur<S>(&sums[x], &padded[(y - top) * pitch + x], pitch, weights);
      }
      std::transform(sums.data(), sums.data() + width, blurred + y * width, [](float sum) { return sum + 0.5F; });
    }
  });
}

const Yardstick kYardstick("gaussian-direct", "gaussianDirect", run);

}  // namespace
}  // namespace weft::bench
