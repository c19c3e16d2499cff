#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kSpeckle = 0.05F;
constexpr float kRate = 0.5F;

Floats diffuseOnce(const Floats& image, int side) {
  const auto index = [&](int x, int y) { return std::clamp(y, 0, side - 1) * side + std::clamp(x, 0, side - 1); };
  const auto gradients = [&](int x, int y) {
    const float own = image[index(x, y)];
    return std::array{image[index(x, y - 1)] - own, image[index(x, y + 1)] - own, image[index(x - 1, y)] - own,
                      image[index(x + 1, y)] - own};
  };
  Floats diffusion(image.size());
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const auto [n, s, w, e] = gradients(pixel % side, pixel / side);
    const double meanStep = (n + s + w + e) / 4.0;
    const double mean = image[pixel] + meanStep;
    const double variation = ((n * n + s * s + w * w + e * e) / 2 - meanStep * meanStep) / (mean * mean);
    diffusion[pixel] = std::clamp(1 / (1 + (variation - kSpeckle) / (kSpeckle * (1 + kSpeckle))), 0.0, 1.0);
  }
  Floats next = image;
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const int x = pixel % side;
    const int y = pixel / side;
    const auto [n, s, w, e] = gradients(x, y);
    next[pixel] +=
        kRate / 4 * (diffusion[pixel] * (n + w) + diffusion[index(x, y + 1)] * s + diffusion[index(x + 1, y)] * e);
  }
  return next;
}

void host(Job& job) {
  const int side = job.sized(50, 500);
  const int steps = job.sized(2, 20);
  const int count = side * side;
  const Floats start = job.random(count, 1.0F, 2.7F);
  Ints previous;
  Ints following;
  for (int i = 0; i < side; ++i) {
    previous.push_back(std::max(i - 1, 0));
    following.push_back(std::min(i + 1, side - 1));
  }
  const auto image = job.inout(start);
  const auto before = job.input(previous);
  const auto after = job.input(following);
  const auto diffusion = job.output<float>(count);
  const auto north = job.output<float>(count);
  const auto south = job.output<float>(count);
  const auto west = job.output<float>(count);
  const auto east = job.output<float>(count);
  job.expect({image}, {.relative = 1e-4}, [&] {
    Floats expected = start;
    for (int step = 0; step < steps; ++step) {
      expected = diffuseOnce(expected, side);
    }
    return expected;
  });
  job.measure([&] {
    for (int step = 0; step < steps; ++step) {
      job.launch("findDiffusion", roundUp(count, 256), 256,
                 {diffusion, north, south, west, east, image, before, after, side, kSpeckle});
      job.launch("diffuse", roundUp(count, 256), 256, {image, diffusion, north, south, west, east, after, side, kRate});
    }
  });
}

const Registration kRegistration({"srad", "Rodinia: image diffusion, with divisions and neighbours from index tables",
                                  host});

}  // namespace
}  // namespace weft::bench
