#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

constexpr int kPanel = 16;

/// A core packs 16 columns of B, then runs down A with eight vectors of C in registers.
void run(const Launch& launch) {
  float* const c = launch.buffer<float>(0);
  const float* const a = launch.buffer<float>(1);
  const float* const b = launch.buffer<float>(2);
  const auto alpha = launch.scalar<float>(3);
  const auto beta = launch.scalar<float>(4);
  const auto n = launch.scalar<int>(5);
  withSimdOnAllCores(n / kPanel, [=]<typename S>(S, int panel) WEFT_INLINE {
    constexpr int kAcross = kPanel / S::kWidth;
    constexpr int kRows = 8 / kAcross;
    std::vector<float> packed(n * kPanel);
    for (int k = 0; k < n; ++k) {
      std::copy_n(b + k * n + panel * kPanel, kPanel, &packed[k * kPanel]);
    }
    for (int top = 0; top < n; top += kRows) {
      std::array<typename S::Floats, kRows * kAcross> sums{};
      for (int k = 0; k < n; ++k) {
        for (int i = 0; i < kRows * kAcross; ++i) {
          sums[i] += a[(top + i / kAcross) * n + k] * S::load(&packed[k * kPanel + i % kAcross * S::kWidth]);
        }
      }
      for (int i = 0; i < kRows * kAcross; ++i) {
        float* const place = c + (top + i / kAcross) * n + panel * kPanel + i % kAcross * S::kWidth;
        S::store(place, alpha * sums[i] + beta * S::load(place));
      }
    }
  });
}

const Yardstick kYardstick("sgemm-tiled", "sgemmTiled", run);

}  // namespace
}  // namespace weft::bench
