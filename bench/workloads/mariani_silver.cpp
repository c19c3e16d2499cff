#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kGroup = 32;
constexpr int kParts = 4;
constexpr int kSmallest = 16;
constexpr int kMostSteps = 128;

struct Picture {
  int stepsAt(int column, int row) const {
    int x = 0;
    int y = 0;
    int steps = 0;
    for (; steps < kMostSteps && x * x + y * y < 4 << 24; ++steps) {
      const int real = ((x * x - y * y) >> 12) + column * 8192 / side - 6144;
      y = (2 * x * y >> 12) + row * 8192 / side - 4096;
      x = real;
    }
    return steps;
  }

  void draw(int left, int top, int size) {
    const int corner = stepsAt(left, top);
    bool isEven = true;
    for (int along = 0; along < size; ++along) {
      for (const int across : {0, size - 1}) {
        isEven &= stepsAt(left + along, top + across) == corner && stepsAt(left + across, top + along) == corner;
      }
    }
    if (!isEven && size > kSmallest) {
      drawParts(left, top, size, size / kParts);
      return;
    }
    for (int row = top; row < top + size; ++row) {
      for (int column = left; column < left + size; ++column) {
        pixels[row * side + column] = isEven ? corner : stepsAt(column, row);
      }
    }
  }

  void drawParts(int left, int top, int size, int part) {
    for (int row = top; row < top + size; row += part) {
      for (int column = left; column < left + size; column += part) {
        draw(column, row, part);
      }
    }
  }

  int side;
  Ints pixels;
};

void host(Job& job) {
  const int side = job.sized(128, 2048);
  const int square = job.sized(64, 256);
  job.useDeviceQueue();
  const auto image = job.output<int>(side * side);
  job.expect({image}, {}, [&] {
    Picture picture{side, Ints(side * side)};
    picture.drawParts(0, 0, side, square);
    return picture.pixels;
  });
  const int squares = side / square;
  job.measure([&] { job.launch("subdivide", {squares * kGroup, squares}, {kGroup, 1}, {image, side, 0, 0, square}); });
}

const Registration kRegistration({"mariani-silver",
                                  "Adaptive refinement: a kernel enqueues thousands of small ones, itself among them",
                                  host, Section::Application});

}  // namespace
}  // namespace weft::bench
