#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr float kScale = 1.75F;

void host(Job& job) {
  const int count = job.sized(4096, 16 << 20);
  const Floats first = job.random(count, 0.0F, 1.0F);
  const Floats second = job.random(count, 0.0F, 1.0F);
  const auto a = job.output<float>(count);
  const auto b = job.input(first);
  const auto c = job.input(second);
  job.expect({a}, {.relative = 1e-6}, [&] {
    Floats expected(count);
    std::ranges::transform(first, second, expected.begin(), [](float x, float y) { return x + kScale * y; });
    return expected;
  });
  job.setWork({.flops = 2.0 * count, .bytes = 12.0 * count});
  job.measure([&] { job.launch("triad", count, 128, {a, b, c, kScale}); });
}

const Registration kRegistration({"triad", "SHOC: two streams in and one out, bound by memory", host});

}  // namespace
}  // namespace weft::bench
