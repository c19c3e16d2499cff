#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kTile = 16;
constexpr int kStepsPerLaunch = 2;
constexpr float kConductance = 0.1F;
constexpr float kLoss = 0.01F;
constexpr float kAmbient = 300;

Floats reference(Floats current, const Floats& power, int side, int steps) {
  Floats next(current.size());
  const auto at = [&](int x, int y) { return current[std::clamp(y, 0, side - 1) * side + std::clamp(x, 0, side - 1)]; };
  for (int step = 0; step < steps; ++step) {
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const float flow = at(x, y - 1) + at(x, y + 1) + at(x - 1, y) + at(x + 1, y) - 4 * at(x, y);
        next[y * side + x] = at(x, y) + power[y * side + x] + kConductance * flow + kLoss * (kAmbient - at(x, y));
      }
    }
    current.swap(next);
  }
  return current;
}

void host(Job& job) {
  const int side = job.sized(32, 1024);
  const int rounds = job.sized(1, 2);
  const Floats start = job.random(side * side, 320.0F, 340.0F);
  const Floats heat = job.random(side * side, 0.0F, 1.0F);
  const auto temperature = job.inout(start);
  const auto other = job.output<float>(start.size());
  const auto power = job.input(heat);
  job.expect({temperature}, {.absolute = 1e-3},
             [&] { return reference(start, heat, side, 2 * rounds * kStepsPerLaunch); });
  const int items = divideUp(side, kTile - 2 * kStepsPerLaunch) * kTile;
  const auto advance = [&](Memory from, Memory to) {
    job.launch("hotspot", {items, items}, {kTile, kTile},
               {to, from, power, side, kStepsPerLaunch, kConductance, kLoss, kAmbient});
  };
  job.measure([&] {
    for (int round = 0; round < rounds; ++round) {
      advance(temperature, other);
      advance(other, temperature);
    }
  });
}

const Registration kRegistration({"hotspot", "Rodinia: a stencil on overlapping tiles, in a barrier loop with a break",
                                  host});

}  // namespace
}  // namespace weft::bench
