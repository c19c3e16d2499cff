#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kRate = 0.02F;
constexpr float kVolatility = 0.3F;

float normalCdf(float d) { return 0.5F * std::erfc(-d / std::numbers::sqrt2_v<float>); }

/// The calls, then the puts.
Floats reference(const Floats& spot, const Floats& strike, const Floats& years) {
  const size_t count = spot.size();
  Floats prices(2 * count);
  for (size_t i = 0; i < count; ++i) {
    const float deviation = kVolatility * std::sqrt(years[i]);
    const float discounted = strike[i] * std::exp(-kRate * years[i]);
    const float d1 = std::log(spot[i] / discounted) / deviation + deviation / 2;
    prices[i] = spot[i] * normalCdf(d1) - discounted * normalCdf(d1 - deviation);
    prices[count + i] = prices[i] - spot[i] + discounted;
  }
  return prices;
}

void host(Job& job) {
  const int count = job.sized(4000, 10 << 20);
  const Floats spot = job.random(count, 10.0F, 100.0F);
  const Floats strike = job.random(count, 1.0F, 100.0F);
  const Floats years = job.random(count, 0.25F, 5.0F);
  const auto spots = job.input(spot);
  const auto strikes = job.input(strike);
  const auto terms = job.input(years);
  const auto call = job.output<float>(count);
  const auto put = job.output<float>(count);
  job.expect({call, put}, {.absolute = 2e-4}, [&] { return reference(spot, strike, years); });
  job.setWork({.bytes = 20.0 * count});
  job.measure([&] {
    job.launch("blackScholes", roundUp(count, 256), 256, {call, put, spots, strikes, terms, kRate, kVolatility, count});
  });
}

const Registration kRegistration({"black-scholes", "BEMAP: option prices from exp, log and sqrt", host});

}  // namespace
}  // namespace weft::bench
