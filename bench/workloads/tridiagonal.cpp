#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int width = job.sized(128, 4160);
  const int height = job.sized(20, 256);
  const Floats middle = job.random(width * height, 3.0F, 4.0F);
  const Floats solution = job.random(width * height, -1.0F, 1.0F);
  Floats sums(solution.size());
  for (int at = 0; at < width * height; ++at) {
    sums[at] = middle[at] * solution[at] - (at >= width ? solution[at - width] : 0) -
               (at < width * (height - 1) ? solution[at + width] : 0);
  }
  const auto x = job.inout(sums);
  const auto upper = job.output<float>(sums.size());
  const auto diagonal = job.input(middle);
  job.expect({x}, {.absolute = 1e-5}, [&] { return Floats(solution); });
  job.measure([&] { job.launch("solve", width, 64, {x, upper, diagonal, width, height}); });
}

const Registration kRegistration(
    {"tridiagonal", "Numerics: the Thomas algorithm down each column of a grid, a recurrence through memory", host,
     Section::Application});

}  // namespace
}  // namespace weft::bench
