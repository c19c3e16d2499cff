#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

Floats reference(const Floats& a, const Floats& x) {
  std::vector<double> y(x.size());
  for (size_t row = 0; row < a.size(); row += x.size()) {
    const double product = std::inner_product(x.begin(), x.end(), &a[row], 0.0);
    for (size_t column = 0; column < x.size(); ++column) {
      y[column] += a[row + column] * product;
    }
  }
  return {y.begin(), y.end()};
}

void host(Job& job) {
  const int n = job.sized(100, 3072);
  const Floats matrix = job.random(n * n, -1.0F, 1.0F);
  const Floats vector = job.random(n, -1.0F, 1.0F);
  const auto a = job.input(matrix);
  const auto x = job.input(vector);
  const auto product = job.inout(Floats(n));
  const auto y = job.inout(Floats(n));
  job.expect({y}, {.absolute = 1e-5 * n}, [&] { return reference(matrix, vector); });
  job.setWork({.flops = 4.0 * n * n, .bytes = 8.0 * n * n});
  job.measure([&] {
    job.launch("timesMatrix", roundUp(n, 32), 32, {product, a, x, n});
    job.launch("timesTranspose", roundUp(n, 32), 32, {y, a, product, n});
  });
}

const Registration kRegistration({"atax",
                                  "PolyBench: a walk along rows and one down columns, adding into global memory",
                                  host});

}  // namespace
}  // namespace weft::bench
