#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kLeft = -2.125F;
constexpr float kTop = -1.5F;
constexpr int kLimit = 256;

int escapeSteps(float cr, float ci) {
  float zr = 0;
  float zi = 0;
  int step = 0;
  for (; step < kLimit && zr * zr + zi * zi <= 4; ++step) {
    const float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
  }
  return step;
}

void host(Job& job) {
  const int side = job.sized(64, 1024);
  const float pixelSize = 3.0F / side;
  const auto steps = job.output<int>(side * side);
  // On the edge of the set, fusing a multiply and an add changes the count.
  job.expect({steps}, {.outliers = 0.004, .outlierLimit = kLimit}, [&] {
    Ints expected;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        expected.push_back(escapeSteps(kLeft + x * pixelSize, kTop + y * pixelSize));
      }
    }
    return expected;
  });
  job.measure([&] { job.launch("mandelbrot", {side, side}, {16, 16}, {steps, kLeft, kTop, pixelSize, side, kLimit}); });
}

const Registration kRegistration({"mandelbrot",
                                  "application: a loop whose length differs from one work-item to the next", host});

}  // namespace
}  // namespace weft::bench
