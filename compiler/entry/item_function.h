#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Builds the `ItemFunction`, which runs one work-item and calls the executor wherever it must wait. It becomes
/// the kernel's body.
///
/// Needs no primitive but the two barriers.
void buildItemFunction(Kernel& kernel);

}  // namespace weft::compiler
