#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Leaves `function` as `Flow` needs it: one return, only two-way branches, and normalised loops.
///
/// Also drops assumptions and lifetime markers, which speak of one work-item and would be false of several.
void normaliseFlow(const Kernel& kernel, Function& function);

}  // namespace weft::compiler
