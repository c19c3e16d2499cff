#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kGroup = 256;
constexpr float kSoftening = 0.01F;

Floats reference(const Floats& bodies) {
  Floats accelerations(bodies.size());
  for (size_t i = 0; i < bodies.size(); i += 4) {
    std::array<double, 3> sum{};
    for (size_t j = 0; j < bodies.size(); j += 4) {
      const std::array<double, 3> d{bodies[j] - bodies[i], bodies[j + 1] - bodies[i + 1],
                                    bodies[j + 2] - bodies[i + 2]};
      const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + kSoftening;
      const double pull = bodies[j + 3] / (square * std::sqrt(square));
      for (int axis = 0; axis < 3; ++axis) {
        sum[axis] += d[axis] * pull;
      }
    }
    std::ranges::copy(sum, &accelerations[i]);
  }
  return accelerations;
}

void host(Job& job) {
  const int count = job.sized(512, 6144);
  const Floats data = job.random(4 * count, 0.5F, 4.0F);
  const auto bodies = job.input(data);
  const auto accelerations = job.output<float>(4 * count);
  job.expect({accelerations}, {.absolute = 2e-6 * count, .relative = 1e-5}, [&] { return reference(data); });
  job.setWork({.flops = 20.0 * count * count, .bytes = 32.0 * count});
  job.measure([&] {
    job.launch("accelerate", count, kGroup,
               {accelerations, bodies, LocalMemory{kGroup * 4 * sizeof(float)}, kSoftening, count});
  });
}

const Registration kRegistration({"n-body", "application: all-pairs gravity on float4, in tiles", host});

}  // namespace
}  // namespace weft::bench
