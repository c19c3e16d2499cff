#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kFeatures = 34;
constexpr int kClusters = 16;

Ints reference(const Floats& points, const Floats& centres) {
  Ints membership;
  for (size_t point = 0; point < points.size(); point += kFeatures) {
    std::array<float, kClusters> distances{};
    for (int i = 0; i < kClusters * kFeatures; ++i) {
      const float difference = points[point + i % kFeatures] - centres[i];
      distances[i / kFeatures] += difference * difference;
    }
    membership.push_back(std::ranges::min_element(distances) - distances.begin());
  }
  return membership;
}

/// Small whole numbers make every distance exact, so that no point is a close call.
Floats wholeNumbers(Job& job, int count) {
  const Ints numbers = job.random(count, 0, 255);
  return {numbers.begin(), numbers.end()};
}

void host(Job& job) {
  const int count = job.sized(1000, 200'000);
  const Floats points = wholeNumbers(job, count * kFeatures);
  const Floats means = wholeNumbers(job, kClusters * kFeatures);
  const auto byPoint = job.input(points);
  const auto centres = job.input(means);
  const auto byFeature = job.output<float>(points.size());
  const auto membership = job.output<int>(count);
  job.expect({membership}, {}, [&] { return reference(points, means); });
  job.setWork({.flops = 3.0 * kClusters * points.size(), .bytes = 12.0 * points.size()});
  job.measure([&] {
    job.launch("transposePoints", roundUp(count, 256), 256, {byFeature, byPoint, count, kFeatures});
    job.launch("assignPoints", roundUp(count, 256), 256, {membership, byFeature, centres, count, kFeatures, kClusters});
  });
}

const Registration kRegistration({"k-means", "Rodinia: the nearest centre to each point, walking down columns", host});

}  // namespace
}  // namespace weft::bench
