#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// C widens bytes and shorts to `int` before it does anything with them. Where all that is computed from them fits 16
/// bits, this computes in those, so that a register holds twice the lanes.
///
///   for (i = 0; i < 128; ++i) sum += abs(a[i] - b[i]);    =>    short sum; ... sum += max(a[i], b[i]) - min(a[i],
///   b[i]);
Changed narrowArithmetic(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
