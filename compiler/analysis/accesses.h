#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Where the lanes of a load or store are in memory, best first.
enum class Pattern {
  Uniform,           ///< At one address.
  Contiguous,        ///< One after another.
  Reversed,          ///< One before another.
  Strided,           ///< A constant distance apart.
  LikelyContiguous,  ///< Contiguous if a test says so, and scattered if not.
  Scattered,
};

Pattern patternOf(const Instruction& access, const Shapes& shapes);

/// The object below 1 GiB that `pointer` points into, if there is known to be one.
Value* anchorOf(const Value* pointer);

/// Whether `pointer` keeps to the stride of `step` in all lanes that use it.
///
/// An index that wraps at 32 bits would leave a small object, so into one of those the low bits are proof enough.
bool keepsStride(const Value* pointer, const Step& step);

}  // namespace weft::compiler
