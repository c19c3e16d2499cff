#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kTile = 16;

Floats reference(const Floats& matrix, int n) {
  std::vector<double> lu(matrix.begin(), matrix.end());
  for (int row = 1; row < n; ++row) {
    for (int pivot = 0; pivot < row; ++pivot) {
      const double factor = lu[row * n + pivot] /= lu[pivot * n + pivot];
      for (int column = pivot + 1; column < n; ++column) {
        lu[row * n + column] -= factor * lu[pivot * n + column];
      }
    }
  }
  return {lu.begin(), lu.end()};
}

void host(Job& job) {
  const int n = job.sized(64, 1024);
  // A heavy diagonal needs no pivoting.
  Floats data = job.random(n * n, -1.0F, 1.0F);
  for (int i = 0; i < n; ++i) {
    data[i * n + i] += n / 4.0F;
  }
  const auto matrix = job.inout(data);
  job.expect({matrix}, {.absolute = 2e-6, .relative = 1e-5}, [&] { return reference(data, n); });
  job.setWork({.flops = 2.0 / 3 * n * n * n, .bytes = 8.0 * n * n});
  job.measure([&] {
    for (int offset = 0; offset < n; offset += kTile) {
      job.launch("factorDiagonal", kTile, kTile, {matrix, n, offset});
      if (const int rest = n - offset - kTile; rest > 0) {
        job.launch("solvePerimeter", 2 * rest, 2 * kTile, {matrix, n, offset});
        job.launch("updateInterior", {rest, rest}, {kTile, kTile}, {matrix, n, offset});
      }
    }
  });
}

const Registration kRegistration({"lu", "Rodinia: tiled LU decomposition, with triangular loops under guards", host});

}  // namespace
}  // namespace weft::bench
