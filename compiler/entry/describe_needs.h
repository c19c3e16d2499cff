#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Fills in all that the kernel needs from its executor, but for the stack, which only the machine code tells.
Changed describeNeeds(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
