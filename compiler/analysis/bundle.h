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
  unsigned skipFrom = 0;        ///< As `RegionSchedule::skip`.
  unsigned unmaskedBudget = 0;  ///< As `RegionSchedule::unmasked`.
  Axes axes;

  /// As the schedule has it for one of the kernel's regions.
  static Bundle of(const Kernel& kernel, unsigned index) {
    const RegionSchedule& region = kernel.schedule.regions.at(index + 1);
    const auto [lanes, columns, rows] = *region.bundle;
    return {lanes,
            columns,
            rows,
            region.guesses.value_or(Guessing::Nothing),
            region.remainder.value_or(lanes),
            region.skip.value_or(0),
            region.unmasked.value_or(0),
            kernel.axesOf(*kernel.regions.list[index].function)};
  }

  /// The single vector that runs what this leaves over: the ends of rows, and bundles whose guesses fail.
  Bundle remainder() const {
    return {
        .lanes = std::min(lanes, remainderLanes), .skipFrom = skipFrom, .unmaskedBudget = unmaskedBudget, .axes = axes};
  }

  unsigned span() const { return lanes * columns; }
  unsigned items() const { return span() * rows; }
  bool isScalar() const { return lanes == 1; }

  Extent extent() const { return {.axes = axes, .span = span(), .hasRows = rows > 1, .guessing = guessing}; }
};

/// One of a bundle's vectors.
struct Part {
  unsigned row = 0;
  unsigned column = 0;
};

}  // namespace weft::compiler
