#pragma once

#include "bench/framework/workload.h"

/// What the two Gaussian blurs share.
namespace weft::bench::gaussian {

constexpr int kRadius = 5;
constexpr int kTaps = 2 * kRadius + 1;
/// A sum that lands next to a half may round either way.
constexpr Tolerance kTolerance{.outliers = 0.002, .outlierLimit = 1};

/// Along one axis. They add up to one.
inline Floats weights() {
  Floats taps(kTaps);
  float sum = 0;
  for (int i = 0; i < kTaps; ++i) {
    taps[i] = std::exp(-(i - kRadius) * (i - kRadius) / 12.5F);
    sum += taps[i];
  }
  for (float& tap : taps) {
    tap /= sum;
  }
  return taps;
}

inline Bytes reference(const Bytes& image, int side) {
  const Floats taps = weights();
  const auto clamped = [&](int position) { return std::clamp(position - kRadius, 0, side - 1); };
  Bytes blurred(image.size());
  for (int pixel = 0; pixel < side * side; ++pixel) {
    double sum = 0;
    for (int i = 0; i < kTaps; ++i) {
      for (int j = 0; j < kTaps; ++j) {
        sum += taps[i] * taps[j] * image[clamped(pixel / side + i) * side + clamped(pixel % side + j)];
      }
    }
    blurred[pixel] = std::lround(sum);
  }
  return blurred;
}

}  // namespace weft::bench::gaussian
