#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Finds the loops with barriers that are followed by much code. That would be a rarely taken side of the loop's last
/// region, and get the bundle that suits the loop.
Changed chooseTails(Kernel& kernel, Analyses& analyses);

/// Puts a barrier after each.
Changed separateTails(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
