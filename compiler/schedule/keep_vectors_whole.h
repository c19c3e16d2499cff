#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Puts OpenCL vectors back together where all their components are treated alike, if that saves transposing them on
/// their way from and to memory. The lanes of a register then hold components as well as work-items.
///
///   (x, y) = a[i]; b[i] = (x * s, y * s);    =>    b[i] = a[i] * (s, s);
///
/// Needs vectors split, and the lanes' axis.
Changed keepVectorsWhole(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
