#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// The work-items that one pass through a region's code runs: `rows` rows of `columns` vectors of `lanes` each.
///
/// Several vectors keep the arithmetic units busy, and rows share whatever is the same in all of them.
struct Bundle {
  unsigned lanes = 1;
  unsigned columns = 1;
  unsigned rows = 1;
  Guessing guessing = Guessing::Nothing;
  /// The most lanes of the single vector that runs what it leaves over.
  unsigned remainderLanes = UINT_MAX;

  unsigned span() const { return lanes * columns; }
  unsigned items() const { return span() * rows; }
  bool isScalar() const { return lanes == 1; }

  Extent extent(const Axes& axes) const {
    return {.axes = axes, .span = span(), .hasRows = rows > 1, .guessing = guessing};
  }
};

/// One of a bundle's vectors.
struct Part {
  unsigned row = 0;
  unsigned column = 0;
};

}  // namespace weft::compiler
