#pragma once

#include "compiler/analysis/bundle.h"

namespace weft::compiler {

/// Roughly the cycles that one bundle takes to run the region that `shapes` describe. Each block takes as long as the
/// worse of its operations, spills included, and of its longest dependency chain.
double estimateCycles(const Shapes& shapes, const Bundle& bundle, const Target& target);

/// Roughly the machine instructions of its code.
double estimateSize(const Shapes& shapes, const Bundle& bundle, const Target& target);

/// The cycles of one work-item run alone, which pays for no lanes but its own, and for each branch that it mispredicts.
double estimateScalarCycles(const Shapes& shapes);

}  // namespace weft::compiler
