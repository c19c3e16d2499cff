#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// The scratch memory of each work-item is a word for work-group collectives, and two half words for sub-groups.
inline constexpr uint64_t kGroupScratchBytes = 8;
inline constexpr uint64_t kSubGroupScratchBytes = 8;

/// Lays out the group's local memory.
///
/// Needs a flat body whose queries are still primitives, so that no fact has yet changed what it uses.
void layOutLocalMemory(Kernel& kernel);

/// Turns `local` variables, and local arguments whose offsets are known, into places in the group's arena.
///
///   local float tile[256]; tile[i]    =>    ((local float*)(localArena + 1024))[i]
///
/// Comes after simplification, to which each is still an object of its own.
void placeLocalMemory(Kernel& kernel);

}  // namespace weft::compiler
