#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

constexpr int kBodiesPerTask = 64;

/// One body per lane. No iteration waits for more than the sums of the last, so one vector in flight is enough.
void run(const Launch& launch) {
  float* const accelerations = launch.buffer<float>(0);
  const float* const bodies = launch.buffer<float>(1);
  const auto softening = launch.scalar<float>(3);
  const auto count = launch.scalar<int>(4);
  withSimdOnAllCores(count / kBodiesPerTask, [=]<typename S>(S, int task) WEFT_INLINE {
    for (int first = task * kBodiesPerTask; first < (task + 1) * kBodiesPerTask; first += S::kWidth) {
      std::array<typename S::Floats, 3> position{};
      for (int i = 0; i < 3 * S::kWidth; ++i) {
        position[i % 3][i / 3] = bodies[4 * (first + i / 3) + i % 3];
      }
      std::array<typename S::Floats, 4> sum{};
      for (const float* other = bodies; other < bodies + 4 * count; other += 4) {
        const std::array d{other[0] - position[0], other[1] - position[1], other[2] - position[2]};
        const auto square = softening + d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        const auto inverse = S::inverseRoot(square);
        const auto pull = other[3] * inverse * inverse * inverse;
        for (int axis = 0; axis < 3; ++axis) {
          sum[axis] += d[axis] * pull;
        }
      }
      for (int i = 0; i < 4 * S::kWidth; ++i) {
        accelerations[4 * first + i] = sum[i % 4][i / 4];
      }
    }
  });
}

const Yardstick kYardstick("n-body", "accelerate", run);

}  // namespace
}  // namespace weft::bench
