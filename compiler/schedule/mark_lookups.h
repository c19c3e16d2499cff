#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Marks the loads from tables that fit a few registers, such as `sbox[x & 63]`, to be made by permutes.
Changed markTables(Kernel& kernel, Analyses& analyses);

/// Marks the loads whose lanes probably lie close together, though not one after another, as in `row[x / 2]` or in a
/// butterfly of any span. Where a test shows that they do, they are loaded with all between them and permuted.
Changed markWindows(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
