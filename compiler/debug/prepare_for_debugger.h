#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Makes `entry` the function that the debug information calls `subprogram`, gives every source function the variables
/// `global_id`, `local_id` and `group_id`, and writes out a source that came from a string, since gdb reads only files.
void prepareForDebugger(const Kernel& kernel, Function& entry, llvm::DISubprogram* subprogram);

}  // namespace weft::compiler
