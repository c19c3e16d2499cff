#include <benchmark/benchmark.h>

#include "bench/framework/stopwatch.h"
#include "bench/harness/machine.h"
#include "bench/yardsticks/simd.h"
#include "bench/yardsticks/yardstick.h"

namespace weft::bench {
namespace {

/// A limit is the best that was ever reached, so this is no median.
double shortestSeconds(const std::function<void()>& run) {
  double shortest = HUGE_VAL;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Stopwatch stopwatch;
    run();
    shortest = std::min(shortest, stopwatch.seconds());
  }
  return shortest;
}

/// Enough independent chains of multiply-adds to fill two pipelines, and few enough for sixteen registers.
double measureFlops() {
  constexpr int kChains = 12;
  constexpr int kSteps = 1 << 19;
  std::vector<int> widths(8 * coreCount());
  float factor = 0.5F;
  benchmark::DoNotOptimize(factor);
  const double seconds = shortestSeconds([&] {
    withSimdOnAllCores(widths.size(), [&]<typename S>(S, int index) WEFT_INLINE {
      std::array<typename S::Floats, kChains> chains{};
      for (int chain = 0; chain < kChains; ++chain) {
        chains[chain] += static_cast<float>(chain);
      }
      for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 16
        for (auto& chain : chains) {
          chain = chain * factor + factor;
        }
      }
      std::array<float, kChains * S::kWidth> results;
      S::store(results.data(), chains);
      benchmark::DoNotOptimize(results);
      widths[index] = S::kWidth;
    });
  });
  return 2.0 * kChains * kSteps * std::reduce(widths.begin(), widths.end()) / seconds;
}

/// Sums four streams at once, from more memory than a cache holds. Reading is the fastest that memory goes.
double measureBandwidth() {
  constexpr size_t kStream = 1 << 18;
  constexpr size_t kChunk = 4 * kStream;
  const int chunks = std::max(128, 8 * coreCount());
  const Pages pages = allocatePages(chunks * kChunk * sizeof(float));
  auto* const values = reinterpret_cast<float*>(pages.get());
  onAllCores(chunks, [&](int chunk) { std::fill_n(values + chunk * kChunk, kChunk, 1.0F); });
  const double seconds = shortestSeconds([&] {
    withSimdOnAllCores(chunks, [&]<typename S>(S, int chunk) WEFT_INLINE {
      typename S::Floats sum{};
      for (size_t i = 0; i < kStream; i += S::kWidth) {
        const float* first = values + chunk * kChunk + i;
        sum +=
            (S::load(first) + S::load(first + kStream)) + (S::load(first + 2 * kStream) + S::load(first + 3 * kStream));
      }
      std::array<float, S::kWidth> results;
      S::store(results.data(), sum);
      benchmark::DoNotOptimize(results);
    });
  });
  return chunks * kChunk * sizeof(float) / seconds;
}

}  // namespace

Roofline measureRoofline() { return {measureFlops(), measureBandwidth()}; }

}  // namespace weft::bench
