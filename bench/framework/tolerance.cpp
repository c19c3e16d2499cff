#include "bench/framework/tolerance.h"

#include <fmt/core.h>

#include <cmath>

namespace weft::bench {

template <typename T>
std::optional<std::string> findMismatch(std::span<const T> actual, std::span<const T> expected, Tolerance tolerance) {
  size_t misses = 0;
  size_t firstMiss = 0;
  std::optional<size_t> firstBeyondLimit;
  for (size_t index = 0; index < expected.size(); ++index) {
    const double wanted = expected[index];
    const double error = std::abs(actual[index] - wanted);
    if (error <= tolerance.absolute + tolerance.relative * std::abs(wanted)) {
      continue;
    }
    if (misses++ == 0) {
      firstMiss = index;
    }
    if (!firstBeyondLimit && (std::isnan(error) || error > tolerance.outlierLimit)) {
      firstBeyondLimit = index;
    }
  }
  if (!firstBeyondLimit && misses <= tolerance.outliers * expected.size()) {
    return std::nullopt;
  }
  const size_t shown = firstBeyondLimit.value_or(firstMiss);
  return fmt::format("{} of {} elements differ; element {} is {}, not {}", misses, expected.size(), shown,
                     actual[shown], expected[shown]);
}

template std::optional<std::string> findMismatch(std::span<const float>, std::span<const float>, Tolerance);
template std::optional<std::string> findMismatch(std::span<const int>, std::span<const int>, Tolerance);
template std::optional<std::string> findMismatch(std::span<const uint32_t>, std::span<const uint32_t>, Tolerance);
template std::optional<std::string> findMismatch(std::span<const uint8_t>, std::span<const uint8_t>, Tolerance);

}  // namespace weft::bench
