#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kRate = 0.02F;
constexpr float kVolatility = 0.3F;

/// The discounted mean payoff over the leaves, without walking the tree.
float price(double spot, double strike, double years, int steps) {
  const double up = std::exp(kVolatility * std::sqrt(years / steps));
  const double chanceUp = (std::exp(kRate * years / steps) - 1 / up) / (up - 1 / up);
  double chance = std::pow(1 - chanceUp, steps);
  double mean = 0;
  for (int ups = 0; ups <= steps; ++ups) {
    mean += chance * std::max(spot * std::pow(up, 2 * ups - steps) - strike, 0.0);
    chance *= chanceUp / (1 - chanceUp) * (steps - ups) / (ups + 1);
  }
  return mean * std::exp(-kRate * years);
}

void host(Job& job) {
  const int options = job.sized(3, 1024);
  const int leaves = job.sized(32, 256);
  const Floats spot = job.random(options, 20.0F, 40.0F);
  const Floats strike = job.random(options, 10.0F, 40.0F);
  const Floats years = job.random(options, 0.5F, 5.0F);
  const auto spots = job.input(spot);
  const auto strikes = job.input(strike);
  const auto terms = job.input(years);
  const auto prices = job.output<float>(options);
  // Each of the steps compounds the rounding of the weights.
  job.expect({prices}, {.absolute = 2e-5 * leaves}, [&] {
    Floats expected(options);
    for (int i = 0; i < options; ++i) {
      expected[i] = price(spot[i], strike[i], years[i], leaves - 1);
    }
    return expected;
  });
  job.measure([&] {
    job.launch("binomialOptions", options * leaves, leaves,
               {prices, spots, strikes, terms, LocalMemory{leaves * sizeof(float)}, kRate, kVolatility});
  });
}

const Registration kRegistration({"binomial-options",
                                  "application: a shrinking guard in a loop with two barriers per step", host});

}  // namespace
}  // namespace weft::bench
