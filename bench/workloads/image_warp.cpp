#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kCosine = 0.96F;
constexpr float kSine = 0.28F;

Bytes reference(const Bytes& image, int side, double distortion) {
  const double centre = side / 2.0;
  Bytes warped;
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const auto [row, column] = std::div(pixel, side);
    const double dx = column + 0.5 - centre;
    const double dy = row + 0.5 - centre;
    const double stretch = 1 + distortion * (dx * dx + dy * dy);
    const double u = std::clamp(centre + (kCosine * dx - kSine * dy) * stretch - 0.5, 0.0, side - 1.0);
    const double v = std::clamp(centre + (kSine * dx + kCosine * dy) * stretch - 0.5, 0.0, side - 1.0);
    const int x = std::min(static_cast<int>(u), side - 2);
    const int y = std::min(static_cast<int>(v), side - 2);
    for (int channel = 0; channel < 4; ++channel) {
      const auto alongRow = [&](int at) {
        const uint8_t* left = &image[4 * (at * side + x) + channel];
        return std::lerp(left[0], left[4], u - x);
      };
      warped.push_back(std::lround(std::lerp(alongRow(y), alongRow(y + 1), v - y)));
    }
  }
  return warped;
}

void host(Job& job) {
  const int side = job.sized(48, 1536);
  const float distortion = 0.3F / side / side;
  const Bytes pixels = job.random<uint8_t>(4 * side * side, 0, 255);
  const Memory image = job.image(side, side, pixels);
  const auto warped = job.output<uint8_t>(pixels.size());
  // OpenCL sets no precision for a linear filter, and GPUs keep eight bits of its weights.
  job.expect({warped}, {.absolute = 1}, [&] { return reference(pixels, side, distortion); });
  job.measure([&] { job.launch("warp", {side, side}, {16, 16}, {warped, image, kCosine, kSine, distortion}); });
}

const Registration kRegistration({"image-warp",
                                  "application: a rotation and a lens distortion through a bilinear sampler", host});

}  // namespace
}  // namespace weft::bench
