#include "bench/workloads/matrix.h"

namespace weft::bench {
namespace {

constexpr float kAlpha = 1.5F;
constexpr float kBeta = 1.2F;

void host(Job& job) {
  const int n = job.sized(40, 384);
  const Floats first = job.random(n * n, -1.0F, 1.0F);
  const Floats second = job.random(n * n, -1.0F, 1.0F);
  const Floats third = job.random(n * n, -1.0F, 1.0F);
  const Floats addend = job.random(n * n, -1.0F, 1.0F);
  const auto a = job.input(first);
  const auto b = job.input(second);
  const auto c = job.input(third);
  const auto d = job.inout(addend);
  const auto product = job.output<float>(n * n);
  job.expect({d}, {.absolute = 1e-5 * n},
             [&] { return gemm(1, gemm(kAlpha, first, second, 0, addend, n), third, kBeta, addend, n); });
  job.setWork({.flops = 5.0 * n * n * n, .bytes = 28.0 * n * n});
  const Range global{roundUp(n, 32), roundUp(n, 8)};
  job.measure([&] {
    job.launch("firstProduct", global, {32, 8}, {product, a, b, kAlpha, n});
    job.launch("secondProduct", global, {32, 8}, {d, product, c, kBeta, n});
  });
}

const Registration kRegistration({"2mm", "PolyBench: two matrix products without tiles, adding into global memory",
                                  host});

}  // namespace
}  // namespace weft::bench
