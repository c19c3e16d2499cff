#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kGroup = 256;

Ints reference(const Ints& wall, int columns) {
  Ints costs(columns);
  Ints next(columns);
  for (size_t row = 0; row < wall.size(); row += columns) {
    for (int x = 0; x < columns; ++x) {
      next[x] = wall[row + x] + std::min({costs[std::max(x - 1, 0)], costs[x], costs[std::min(x + 1, columns - 1)]});
    }
    costs.swap(next);
  }
  return costs;
}

void host(Job& job) {
  const int columns = job.sized(400, 100'000);
  const int rowsPerLaunch = job.sized(5, 20);
  const int rows = job.sized(10, 120);
  const Ints weights = job.random(rows * columns, 0, 9);
  const auto wall = job.input(weights);
  const auto costs = job.inout(Ints(columns));
  const auto other = job.output<int>(columns);
  job.expect({costs}, {}, [&] { return reference(weights, columns); });
  job.setWork({.bytes = 4.0 * rows * columns});
  const auto advance = [&](Memory from, Memory to, int firstRow) {
    const LocalMemory line{kGroup * sizeof(int)};
    job.launch("pathfinder", divideUp(columns, kGroup - 2 * rowsPerLaunch) * kGroup, kGroup,
               {to, from, wall, line, line, columns, firstRow, rowsPerLaunch});
  };
  job.measure([&] {
    for (int row = 0; row < rows; row += 2 * rowsPerLaunch) {
      advance(costs, other, row);
      advance(other, costs, row + rowsPerLaunch);
    }
  });
}

const Registration kRegistration({"pathfinder", "Rodinia: dynamic programming by rows, in a barrier loop with a break",
                                  host});

}  // namespace
}  // namespace weft::bench
