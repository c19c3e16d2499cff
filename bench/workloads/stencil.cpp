#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kCentre = 0.4F;
constexpr float kNeighbour = 0.1F;

Floats reference(const Floats& grid, int side, int depth) {
  const int plane = side * side;
  Floats next(grid.size());
  for (int z = 1; z < depth - 1; ++z) {
    for (int y = 1; y < side - 1; ++y) {
      for (int x = 1; x < side - 1; ++x) {
        const float* own = &grid[z * plane + y * side + x];
        next[z * plane + y * side + x] =
            kCentre * *own + kNeighbour * (own[-1] + own[1] + own[-side] + own[side] + own[-plane] + own[plane]);
      }
    }
  }
  return next;
}

void host(Job& job) {
  const int side = job.sized(64, 512);
  const int depth = job.sized(6, 64);
  const Floats start = job.random(side * side * depth, 0.0F, 1.0F);
  const auto grid = job.input(start);
  const auto next = job.inout(Floats(start.size()));
  job.expect({next}, {.absolute = 1e-6}, [&] { return reference(start, side, depth); });
  job.setWork({.flops = 8.0 * start.size(), .bytes = 8.0 * start.size()});
  job.measure(
      [&] { job.launch("stencil", {side, side}, {32, 4}, {next, grid, kCentre, kNeighbour, side, side, depth}); });
}

const Registration kRegistration({"stencil", "Parboil: a seven-point stencil in three dimensions, with a loop over z",
                                  host});

}  // namespace
}  // namespace weft::bench
