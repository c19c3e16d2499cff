#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Turns `local` variables, and local arguments whose offsets are known, into places in the group's arena.
///
///   local float tile[256]; tile[i]    =>    ((local float*)(localArena + 1024))[i]
///
/// Comes after simplification, to which each is still an object of its own.
void placeLocalMemory(Kernel& kernel);

}  // namespace weft::compiler
