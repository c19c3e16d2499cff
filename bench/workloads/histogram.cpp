#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kBins = 256;

void host(Job& job) {
  const int count = job.sized(20'000, 8 << 20);
  const int groups = job.sized(4, 64);
  // The mean of two draws crowds the middle bins, as real data does.
  Bytes data = job.random<uint8_t>(count, 0, 255);
  const Bytes second = job.random<uint8_t>(count, 0, 255);
  std::ranges::transform(data, second, data.begin(), [](int a, int b) { return (a + b) / 2; });
  const auto values = job.input(data);
  const auto counts = job.inout(Words(kBins));
  job.expect({counts}, {}, [&] {
    Words expected(kBins);
    for (const uint8_t value : data) {
      ++expected[value];
    }
    return expected;
  });
  job.measure([&] { job.launch("histogram", groups * 256, 256, {counts, values, count}); });
}

const Registration kRegistration({"histogram", "Parboil: atomics in local memory, then in global memory", host});

}  // namespace
}  // namespace weft::bench
