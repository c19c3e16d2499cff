#include "bench/workloads/gaussian.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int side = job.sized(60, 800);
  const int count = side * side;
  const Bytes pixels = job.random<uint8_t>(count, 0, 255);
  Floats square;
  for (const float vertical : gaussian::weights()) {
    for (const float horizontal : gaussian::weights()) {
      square.push_back(vertical * horizontal);
    }
  }
  const auto image = job.input(pixels);
  const auto weights = job.input(square);
  const auto blurred = job.output<uint8_t>(count);
  job.expect({blurred}, gaussian::kTolerance, [&] { return gaussian::reference(pixels, side); });
  job.setWork({.flops = 2.0 * square.size() * count, .bytes = 2.0 * count});
  job.measure([&] { job.launch("gaussianDirect", roundUp(count, 256), 256, {blurred, image, weights, side, side}); });
}

const Registration kRegistration({"gaussian-direct",
                                  "BEMAP: an 11 x 11 filter on bytes, with edges clamped by branches", host});

}  // namespace
}  // namespace weft::bench
