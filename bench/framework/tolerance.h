#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace weft::bench {

/// How far a result may be from its reference. The default is not at all, and a NaN never passes.
struct Tolerance {
  /// An element is right within `absolute + relative * |expected|`.
  double absolute = 0;
  double relative = 0;
  /// Where rounding can flip a decision, this share of the elements may be further off, by up to `outlierLimit`.
  double outliers = 0;
  double outlierLimit = 0;
};

/// Says what is wrong with `actual`, if anything. For float, int, uint32_t and uint8_t.
template <typename T>
std::optional<std::string> findMismatch(std::span<const T> actual, std::span<const T> expected, Tolerance tolerance);

}  // namespace weft::bench
