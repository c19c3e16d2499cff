#include "bench/report/units.h"

#include <fmt/core.h>

namespace weft::bench {
namespace {

std::string threeDigits(double value) {
  const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace

std::string formatSeconds(double seconds) {
  if (seconds >= 0.9995) {
    return threeDigits(seconds) + " s";
  }
  return seconds >= 0.9995e-3 ? threeDigits(seconds * 1e3) + " ms" : threeDigits(seconds * 1e6) + " µs";
}

std::string formatBytes(double bytes) {
  if (bytes >= 1 << 20) {
    return threeDigits(bytes / (1 << 20)) + " MiB";
  }
  return bytes >= 1 << 10 ? threeDigits(bytes / (1 << 10)) + " KiB" : fmt::format("{:.0f} B", bytes);
}

std::string formatRatio(double ratio) {
  return (ratio < 0.1 ? fmt::format("{:.2g}", ratio) : threeDigits(ratio)) + "x";
}

std::string formatCount(double count) { return fmt::format("{:.{}f}", count, count > 0 && count < 10 ? 1 : 0); }

std::string countOf(uint64_t count, const char* one, const char* several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

}  // namespace weft::bench
