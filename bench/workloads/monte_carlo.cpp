#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kRate = 0.02F;
constexpr float kVolatility = 0.3F;

Floats toNormal(Floats samples) {
  const size_t pairs = samples.size() / 2;
  for (size_t i = 0; i < pairs; ++i) {
    const float radius = std::sqrt(-2 * std::log(samples[i]));
    const float angle = 2 * std::numbers::pi_v<float> * samples[pairs + i];
    samples[i] = radius * std::cos(angle);
    samples[pairs + i] = radius * std::sin(angle);
  }
  return samples;
}

Floats reference(const Floats& normal, const Floats& spot, const Floats& strike, const Floats& years) {
  const size_t paths = normal.size() / spot.size();
  Floats results;
  for (size_t option = 0; option < spot.size(); ++option) {
    const float drift = (kRate - kVolatility * kVolatility / 2) * years[option];
    const float deviation = kVolatility * std::sqrt(years[option]);
    double mean = 0;
    double meanSquare = 0;
    for (size_t path = option * paths; path < (option + 1) * paths; ++path) {
      const double payoff = std::max(spot[option] * std::exp(drift + deviation * normal[path]) - strike[option], 0.0F);
      mean += payoff / paths;
      meanSquare += payoff * payoff / paths;
    }
    const double discount = std::exp(-kRate * years[option]);
    results.push_back(discount * mean);
    results.push_back(discount * 1.96 * std::sqrt((meanSquare - mean * mean) / paths));
  }
  return results;
}

void host(Job& job) {
  const int options = job.sized(4, 128);
  const int count = job.sized(4096, 8 << 20);
  const Floats uniform = job.random(count, 1e-7F, 1.0F);
  const Floats spot = job.random(options, 20.0F, 50.0F);
  const Floats strike = job.random(options, 10.0F, 25.0F);
  const Floats years = job.random(options, 1.0F, 5.0F);
  const auto samples = job.inout(uniform);
  const auto spots = job.input(spot);
  const auto strikes = job.input(strike);
  const auto terms = job.input(years);
  const auto results = job.output<float>(2 * options);
  job.expect({results}, {.relative = 5e-5}, [&] { return reference(toNormal(uniform), spot, strike, years); });
  job.measure([&] {
    job.launch("boxMuller", count / 2, 128, {samples, count / 2});
    job.launch("priceOptions", options * 128, 128,
               {results, samples, spots, strikes, terms, kRate, kVolatility, count / options});
  });
}

const Registration kRegistration({"monte-carlo",
                                  "BEMAP: Box-Muller, then a strided sum into local memory and a tree of barriers",
                                  host});

}  // namespace
}  // namespace weft::bench
