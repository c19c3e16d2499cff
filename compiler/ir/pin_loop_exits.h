#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// In `while (!done) if (c) { vote(); done = true; }` LLVM would take the vote straight out of the loop, where
/// work-items from all iterations meet. This marks the exits of such a loop so that no path can be led around them.
///
/// The marks are hints, which `normaliseFlow` drops.
void pinLoopExits(Function& function);

}  // namespace weft::compiler
