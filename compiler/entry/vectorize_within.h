#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// For a region that runs one work-item at a time, as code written for CPUs does: hands the loops that walk along
/// memory, and the components of OpenCL vectors, to LLVM's own vectorizers.
void vectorizeWithin(const Kernel& kernel, Function& region);

}  // namespace weft::compiler
