#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// For each region that runs one work-item at a time, as code written for CPUs does: hands the loops that walk along
/// memory, and the components of OpenCL vectors, to LLVM's own vectorizers.
void vectorizeWithin(Kernel& kernel);

}  // namespace weft::compiler
