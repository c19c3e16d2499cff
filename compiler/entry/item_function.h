#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Builds the `ItemFunction`, which runs one work-item and calls the executor wherever it must wait.
///
/// Needs no primitive but the two barriers.
Function* buildItemFunction(Kernel& kernel);

}  // namespace weft::compiler
