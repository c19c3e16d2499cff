#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

Bytes reference(const Bytes& image, int width, int height) {
  Bytes filtered;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      std::array<uint8_t, 9> window{};
      for (int i = 0; i < 9; ++i) {
        window[i] = image[std::clamp(y + i / 3 - 1, 0, height - 1) * width + std::clamp(x + i % 3 - 1, 0, width - 1)];
      }
      std::ranges::nth_element(window, window.begin() + 4);
      filtered.push_back(window[4]);
    }
  }
  return filtered;
}

void host(Job& job) {
  const int width = job.sized(70, 2560);
  const int height = job.sized(50, 1440);
  const Bytes pixels = job.random<uint8_t>(width * height, 0, 255);
  const auto image = job.input(pixels);
  const auto filtered = job.output<uint8_t>(pixels.size());
  job.expect({filtered}, {}, [&] { return reference(pixels, width, height); });
  job.setWork({.bytes = 2.0 * pixels.size()});
  job.measure([&] {
    job.launch("medianFilter", {roundUp(width, 16), roundUp(height, 16)}, {16, 16}, {filtered, image, width, height});
  });
}

const Registration kRegistration({"median-filter", "application: a 3 x 3 median of bytes, with clamped edges", host});

}  // namespace
}  // namespace weft::bench
