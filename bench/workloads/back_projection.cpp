#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

std::array<int, 4> linesThrough(int x, int y, int side) { return {y, side + x, 3 * side + x - y, 4 * side + x + y}; }

Bytes reference(Ints left, int side, int placements) {
  Bytes image(side * side);
  for (int placed = 0; placed < placements; ++placed) {
    int bestScore = 0;
    int best = 0;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const auto [row, column, falling, rising] = linesThrough(x, y, side);
        const int score = left[row] + left[column] + left[falling] + left[rising];
        if (score > bestScore && image[y * side + x] == 0) {
          bestScore = score;
          best = y * side + x;
        }
      }
    }
    image[best] = 1;
    for (const int line : linesThrough(best % side, best / side, side)) {
      --left[line];
    }
  }
  return image;
}

void host(Job& job) {
  const int side = job.sized(128, 1024);
  // The whole image would take a hundred thousand steps, all alike.
  const int placements = job.sized(6, 48);
  const int tiles = (side / 64) * (side / 64);
  Ints counts(6 * side);
  for (const int pixel : job.random(side * side / 10, 0, side * side - 1)) {
    for (const int line : linesThrough(pixel % side, pixel / side, side)) {
      ++counts[line];
    }
  }
  const auto left = job.inout(counts);
  const auto image = job.inout(Bytes(side * side));
  const auto best = job.output<int>(2 * tiles);
  const auto score = job.output<int>(1);
  job.expect({image}, {}, [&] { return reference(counts, side, placements); });
  job.measure([&] {
    int placed = 0;
    do {
      job.launch("bestOfEachTile", {side, side / 64}, {64, 1}, {best, image, left, side});
      job.launch("placeBest", 64, 64, {image, left, score, best, tiles, side});
    } while (job.readFirst(score) > 0 && ++placed < placements);
  });
}

const Registration kRegistration({"back-projection",
                                  "BEMAP: greedy tomography, with a read by the host after every two launches", host});

}  // namespace
}  // namespace weft::bench
