#pragma once

#include "compiler/ir.h"

namespace weft::compiler {

/// What comes before a `break` or a `return` is in a loop as written, but after it as control flows, where work-items
/// from all iterations would meet. This gives each sub-group function there a way back that is never taken.
///
///   if (c) { vote(); break; }    =>    if (c) { vote(); if (!sub_group_any(true)) continue; break; }
///
/// Needs the blocks as Clang lays them out, in the order of the source.
void keepExitsInLoops(llvm::Module& module);

}  // namespace weft::compiler
