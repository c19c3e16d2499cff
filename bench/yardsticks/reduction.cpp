#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

constexpr int kSweepsPerTask = 16;

/// Reads memory from front to back, and credits each stretch to the group that would have read it.
void run(const Launch& launch) {
  float* const sums = launch.buffer<float>(0);
  const float* const values = launch.buffer<float>(1);
  const auto count = launch.scalar<int>(3);
  const int stretch = launch.local.extent[0];
  const int groups = launch.global.extent[0] / stretch;
  const int perTask = kSweepsPerTask * groups * stretch;
  const int tasks = divideUp(count, perTask);
  std::vector<float> partial(tasks * groups);
  withSimdOnAllCores(tasks, [&]<typename S>(S, int task) WEFT_INLINE {
    for (int start = task * perTask; start < std::min(count, (task + 1) * perTask); start += stretch) {
      const int end = std::min(count, start + stretch);
      std::array<typename S::Floats, 2> lanes{};
      int i = start;
      for (; i + 2 * S::kWidth <= end; i += 2 * S::kWidth) {
        lanes[0] += S::load(values + i);
        lanes[1] += S::load(values + i + S::kWidth);
      }
      partial[task * groups + start / stretch % groups] +=
          std::accumulate(values + i, values + end, S::sum(lanes[0] + lanes[1]));
    }
  });
  std::fill_n(sums, groups, 0.0F);
  for (int i = 0; i < tasks * groups; ++i) {
    sums[i % groups] += partial[i];
  }
}

const Yardstick kYardstick("reduction", "reduce", run);

}  // namespace
}  // namespace weft::bench
