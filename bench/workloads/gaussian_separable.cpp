#include "bench/workloads/gaussian.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int side = job.sized(60, 800);
  const int count = side * side;
  const Bytes pixels = job.random<uint8_t>(count, 0, 255);
  const auto image = job.input(pixels);
  const auto weights = job.input(gaussian::weights());
  const auto rows = job.output<float>(count);
  const auto blurred = job.output<uint8_t>(count);
  job.expect({blurred}, gaussian::kTolerance, [&] { return gaussian::reference(pixels, side); });
  job.setWork({.flops = 4.0 * gaussian::kTaps * count, .bytes = 10.0 * count});
  job.measure([&] {
    job.launch("blurRows", {roundUp(side, 128), side}, {128, 1}, {rows, image, weights, side});
    job.launch("blurColumns", {roundUp(side, 16), divideUp(side, 128) * 32}, {16, 32},
               {blurred, rows, weights, side, side});
  });
}

const Registration kRegistration({"gaussian-separable", "BEMAP: two 11-tap passes staged in local memory", host});

}  // namespace
}  // namespace weft::bench
