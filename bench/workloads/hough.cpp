#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  constexpr int kAngles = 90;
  constexpr int kDistances = 1500;
  const int count = job.sized(256, 32768);
  const Ints edges = job.random(2 * count, -512, 511);
  Ints units;
  for (int angle = 0; angle < kAngles; ++angle) {
    units.push_back(std::lround(1024 * std::cos(angle * std::numbers::pi / kAngles)));
    units.push_back(std::lround(1024 * std::sin(angle * std::numbers::pi / kAngles)));
  }
  const auto points = job.input(edges);
  const auto directions = job.input(units);
  const auto votes = job.inout(Ints(kAngles * kDistances));
  job.expect({votes}, {}, [&] {
    Ints expected(kAngles * kDistances);
    for (int point = 0; point < count; ++point) {
      for (int angle = 0; angle < kAngles; ++angle) {
        const int distance = (edges[2 * point] * units[2 * angle] + edges[2 * point + 1] * units[2 * angle + 1]) >> 10;
        ++expected[angle * kDistances + distance + kDistances / 2];
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("vote", count, 128, {votes, points, directions, kAngles, kDistances}); });
}

const Registration kRegistration({"hough",
                                  "Vision: edge points vote for lines, with atomics all over a table in global memory",
                                  host, Section::Application});

}  // namespace
}  // namespace weft::bench
