#include <complex>

#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

using Complex = std::complex<double>;
constexpr int kPoints = 512;

/// Radix 2, from every `stride`th complex number of `signal`.
void transform(const float* signal, int stride, const std::vector<Complex>& roots, std::span<Complex> spectrum) {
  const size_t half = spectrum.size() / 2;
  if (half == 0) {
    spectrum[0] = {signal[0], signal[1]};
    return;
  }
  transform(signal, 2 * stride, roots, spectrum.first(half));
  transform(signal + 2 * stride, 2 * stride, roots, spectrum.last(half));
  for (size_t k = 0; k < half; ++k) {
    const Complex odd = roots[k * stride] * spectrum[half + k];
    spectrum[half + k] = spectrum[k] - odd;
    spectrum[k] += odd;
  }
}

Floats reference(const Floats& signals) {
  std::vector<Complex> roots(kPoints);
  for (int k = 0; k < kPoints; ++k) {
    roots[k] = std::polar(1.0, -2 * std::numbers::pi * k / kPoints);
  }
  Floats spectra;
  std::vector<Complex> spectrum(kPoints);
  for (size_t start = 0; start < signals.size(); start += 2 * kPoints) {
    transform(&signals[start], 1, roots, spectrum);
    for (const Complex& value : spectrum) {
      spectra.push_back(value.real());
      spectra.push_back(value.imag());
    }
  }
  return spectra;
}

void host(Job& job) {
  const int transforms = job.sized(4, 8192);
  const Floats data = job.random(2 * kPoints * transforms, -1.0F, 1.0F);
  const auto signals = job.input(data);
  const auto spectra = job.output<float>(data.size());
  job.expect({spectra}, {.absolute = 2e-4}, [&] { return reference(data); });
  job.setWork({.flops = 5.0 * kPoints * std::log2(kPoints) * transforms, .bytes = 8.0 * data.size()});
  job.measure([&] { job.launch("fft512", 64 * transforms, 64, {spectra, signals}); });
}

const Registration kRegistration({"fft",
                                  "SHOC: 512-point transforms, with private arrays of float2 kept across barriers",
                                  host});

}  // namespace
}  // namespace weft::bench
