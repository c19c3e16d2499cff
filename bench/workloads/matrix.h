#pragma once

#include "bench/framework/workload.h"

namespace weft::bench {

/// `alpha * a * b + beta * c`, for square row-major matrices.
inline Floats gemm(float alpha, const Floats& a, const Floats& b, float beta, const Floats& c, int n) {
  Floats result(c.size());
  for (int i = 0; i < n; ++i) {
    std::vector<double> row(n);
    for (int k = 0; k < n; ++k) {
      const double factor = a[i * n + k];
      for (int j = 0; j < n; ++j) {
        row[j] += factor * b[k * n + j];
      }
    }
    for (int j = 0; j < n; ++j) {
      result[i * n + j] = alpha * row[j] + beta * c[i * n + j];
    }
  }
  return result;
}

/// The host code of both SGEMMs, which differ only in their kernel and its launch.
inline void measureSgemm(Job& job, int n, std::string_view kernel, Range global, Range local) {
  constexpr float kAlpha = 1.5F;
  constexpr float kBeta = 0.5F;
  const Floats left = job.random(n * n, -1.0F, 1.0F);
  const Floats right = job.random(n * n, -1.0F, 1.0F);
  const Floats addend = job.random(n * n, -1.0F, 1.0F);
  const auto a = job.input(left);
  const auto b = job.input(right);
  const auto c = job.inout(addend);
  job.expect({c}, {.absolute = 5e-4}, [&] { return gemm(kAlpha, left, right, kBeta, addend, n); });
  job.setWork({.flops = 2.0 * n * n * n, .bytes = 16.0 * n * n});
  job.measure([&] { job.launch(kernel, global, local, {c, a, b, kAlpha, kBeta, n}); });
}

}  // namespace weft::bench
