#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Makes the entry point the kernel that the debug information describes, gives every source function the variables
/// `global_id`, `local_id` and `group_id`, and writes out a source that came from a string, since gdb reads only files.
void prepareForDebugger(Kernel& kernel);

}  // namespace weft::compiler
