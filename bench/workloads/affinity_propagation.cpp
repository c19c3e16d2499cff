#include <utility>

#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kDamping = 0.6F;

void damp(float& message, float fresh) { message = kDamping * message + (1 - kDamping) * fresh; }

void updateResponsibilities(float* responsibility, const float* availability, const float* similarity, int n) {
  Floats offers(n);
  std::transform(availability, availability + n, similarity, offers.begin(), std::plus());
  const int best = std::ranges::max_element(offers) - offers.begin();
  const float bestOffer = std::exchange(offers[best], -HUGE_VALF);
  const float secondOffer = std::ranges::max(offers);
  for (int k = 0; k < n; ++k) {
    damp(responsibility[k], similarity[k] - (k == best ? secondOffer : bestOffer));
  }
}

/// The responsibilities, then the availabilities.
Floats reference(const Floats& similarity, int n, int rounds) {
  Floats messages(2 * n * n);
  float* const responsibility = messages.data();
  float* const availability = responsibility + n * n;
  for (int round = 0; round < rounds; ++round) {
    Floats totals(n);
    const auto share = [&](int i, int k) { return std::max(responsibility[i * n + k], i == k ? -HUGE_VALF : 0); };
    for (int i = 0; i < n; ++i) {
      updateResponsibilities(responsibility + i * n, availability + i * n, &similarity[i * n], n);
      for (int k = 0; k < n; ++k) {
        totals[k] += share(i, k);
      }
    }
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < n; ++k) {
        damp(availability[i * n + k], std::min(totals[k] - share(i, k), i == k ? HUGE_VALF : 0));
      }
    }
  }
  return messages;
}

void host(Job& job) {
  const int n = job.sized(12, 1000);
  const int rounds = job.sized(2, 6);
  const Floats x = job.random(n, 0.0F, 1.0F);
  const Floats y = job.random(n, 0.0F, 1.0F);
  Floats closeness(n * n);
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) {
      closeness[i * n + k] = i == k ? -0.5F : -std::hypot(x[i] - x[k], y[i] - y[k]);
    }
  }
  const auto similarity = job.input(closeness);
  const auto responsibility = job.inout(Floats(n * n));
  const auto availability = job.inout(Floats(n * n));
  job.expect({responsibility, availability}, {.absolute = 1e-4}, [&] { return reference(closeness, n, rounds); });
  job.measure([&] {
    for (int round = 0; round < rounds; ++round) {
      job.launch("updateResponsibilities", n * 128, 128, {responsibility, availability, similarity, kDamping, n});
      job.launch("updateAvailabilities", roundUp(n, 128), 128, {availability, responsibility, kDamping, n});
    }
  });
}

const Registration kRegistration({"affinity-propagation",
                                  "application: clustering by messages, with row reductions and column walks", host});

}  // namespace
}  // namespace weft::bench
