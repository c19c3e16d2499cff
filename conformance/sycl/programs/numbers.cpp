// Number types, constants, and maths, most of which DPC++ brings as libraries of its own.

#define SYCL_EXT_ONEAPI_COMPLEX

#include <cmath>
#include <complex>
#include <cstring>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include "cases.h"

constexpr int kCount = 100;

/// Compares what `function` gives in a kernel with what it gives on the host.
void expectAsOnHost(sycl::queue& queue, double tolerance, auto function, int line = __builtin_LINE()) {
  const float* inputs = shared<float>(queue, kCount, [](size_t index) { return 0.03F * index + 0.1F; });
  double* results = zeros<double>(queue, kCount);
  queue.parallel_for(kCount, [=](sycl::id<1> at) { results[at] = function(inputs[at]); }).wait();
  for (int at = 0; at < kCount; ++at) {
    expectNear(results[at], function(inputs[at]), tolerance, line);
  }
}

CASE(halves) {
  expectAsOnHost(queue, 0, [](float x) { return static_cast<float>(sycl::half(x)); });
  expectAsOnHost(queue, 0.02, [](float x) {
    const sycl::half4 values(x);
    return static_cast<float>((values * values + sycl::sqrt(values)).z());
  });
}

CASE(brainFloats) {
  using sycl::ext::oneapi::bfloat16;
  expectAsOnHost(queue, 0, [](float x) { return static_cast<float>(bfloat16(x) * bfloat16(3.3F)); });
  expectAsOnHost(queue, 0,
                 [](float x) { return sycl::float4(x, 2 * x, 3 * x, 4 * x).convert<bfloat16>().convert<float>().w(); });
}

CASE(complexNumbers) {
  expectAsOnHost(queue, 1e-4, [](float x) {
    const std::complex<float> z(x, 1 - x);
    return std::abs(std::exp(z) / (z * z + 1.0F));
  });
  expectAsOnHost(queue, 1e-9, [](float x) {
    const std::complex<double> z(x, 0.5);
    return std::arg(std::sqrt(z) * std::log(z) + std::sin(z));
  });
  expectAsOnHost(queue, 1e-4, [](float x) {
    const sycl::ext::oneapi::experimental::complex<float> z(x, 0.25F);
    return tanh(z * z).real();
  });
}

CASE(standardMaths) {
  expectAsOnHost(queue, 1e-4, [](float x) { return std::sin(x) + std::pow(x, 1.5F) + std::erf(x) + std::log1p(x); });
  expectAsOnHost(queue, 1e-9, [](double x) {
    int exponent = 0;
    return std::frexp(x, &exponent) + exponent + std::tgamma(x) + std::atan2(x, 2.0) + std::fmod(x, 0.7);
  });
}

CASE(builtInMaths) {
  expectAsOnHost(queue, 1e-3, [](float x) {
    const sycl::float3 point(x, 1, 2 * x);
    return sycl::length(sycl::cross(point, sycl::float3(1, 2, 3))) + sycl::native::exp(-x) + sycl::rsqrt(x) +
           sycl::clamp(x, 1.0F, 2.0F) + sycl::dot(sycl::normalize(point), point);
  });
  expectAsOnHost(queue, 0, [](float x) {
    const auto bits = sycl::bit_cast<unsigned>(x);
    return sycl::popcount(bits) + sycl::clz(bits) + sycl::rotate(bits, 7U) + sycl::mul_hi(bits, bits) +
           __builtin_bitreverse32(bits) + __builtin_bswap32(bits);
  });
}

CASE(bytesAreCopied) {
  expectAsOnHost(queue, 0, [](float x) {
    unsigned char bytes[12];
    std::memset(bytes, 1, sizeof bytes);
    std::memcpy(bytes + static_cast<int>(x), &x, sizeof x);
    return std::accumulate(bytes, bytes + 6, 0);
  });
}

struct Line {
  float slope;
  int offset;
};
constexpr sycl::specialization_id<int> kRounds(1);
constexpr sycl::specialization_id<Line> kLine(Line{1, 0});

CASE(specializationConstantsChangeBetweenLaunches) {
  float* result = zeros<float>(queue, 1);
  for (const int rounds : {0, 3, 5}) {
    queue.submit([&](sycl::handler& handler) {
      if (rounds > 0) {
        handler.set_specialization_constant<kRounds>(rounds);
        handler.set_specialization_constant<kLine>({0.5F, 7});
      }
      handler.single_task([=](sycl::kernel_handler constants) {
        const Line line = constants.get_specialization_constant<kLine>();
        *result = line.slope * constants.get_specialization_constant<kRounds>() + line.offset;
      });
    });
    queue.wait();
    expectEqual(*result, rounds > 0 ? 0.5F * rounds + 7 : 1);
  }
}
