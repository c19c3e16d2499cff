#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

void host(Job& job) {
  const int width = job.sized(72, 1152);
  const int height = job.sized(54, 864);
  const int count = width * height;
  const Bytes red = job.random<uint8_t>(count, 0, 255);
  const Bytes green = job.random<uint8_t>(count, 0, 255);
  const Bytes blue = job.random<uint8_t>(count, 0, 255);
  const auto reds = job.input(red);
  const auto greens = job.input(green);
  const auto blues = job.input(blue);
  const auto gray = job.output<uint8_t>(count);
  job.expect({gray}, {.outliers = 0.001, .outlierLimit = 1}, [&] {
    Bytes expected(count);
    for (int i = 0; i < count; ++i) {
      expected[i] = static_cast<uint8_t>(0.298912 * red[i] + 0.586611 * green[i] + 0.114478 * blue[i]);
    }
    return expected;
  });
  job.setWork({.flops = 5.0 * count, .bytes = 4.0 * count});
  job.measure([&] { job.launch("grayscale", roundUp(count, 256), 256, {gray, reds, greens, blues, width, height}); });
}

const Registration kRegistration({"grayscale", "BEMAP: bytes in and out, with a division for the row", host});

}  // namespace
}  // namespace weft::bench
