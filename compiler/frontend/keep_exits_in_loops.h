#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Marks a function whose blocks are as Clang lays them out, in the order of the source.
inline constexpr llvm::StringLiteral kInSourceOrder = "weft.inSourceOrder";

/// What comes before a `break` or a `return` is in a loop as written, but after it as control flows, where work-items
/// from all iterations would meet. This gives each sub-group function there a way back that is never taken.
///
///   if (c) { vote(); break; }    =>    if (c) { vote(); if (!sub_group_any(true)) continue; break; }
///
/// So it does before `if (stop) break;`, since a variant may know that `stop` is true.
void keepExitsInLoops(llvm::Module& module);

}  // namespace weft::compiler
