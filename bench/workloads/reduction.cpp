#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kGroup = 256;

void host(Job& job) {
  const int groups = job.sized(4, 64);
  const int count = job.sized(10'000, 16 << 20);
  // Quarters add up exactly in any order, so not one element can go missing unseen.
  Floats data = job.random(count, 1.0F, 8.0F);
  for (float& value : data) {
    value = std::round(value) / 4;
  }
  const auto values = job.input(data);
  const auto sums = job.output<float>(groups);
  job.expect({sums}, {}, [&] {
    Floats expected(groups);
    for (int i = 0; i < count; ++i) {
      expected[i / kGroup % groups] += data[i];
    }
    return expected;
  });
  job.setWork({.flops = 1.0 * count, .bytes = 4.0 * count});
  job.measure([&] {
    job.launch("reduce", groups * kGroup, kGroup, {sums, values, LocalMemory{kGroup * sizeof(float)}, count});
  });
}

const Registration kRegistration({"reduction", "SHOC: a grid-stride sum and a tree in local memory", host});

}  // namespace
}  // namespace weft::bench
