#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Lays out the group's local memory, and decides whether neighbouring groups may run as one block.
///
/// Needs a flat body whose queries are still primitives, so that no fact has yet changed what it uses.
void planGroups(Kernel& kernel);

/// The scratch memory of each work-item is a word for work-group collectives, and two half words for sub-groups.
inline constexpr uint64_t kGroupScratchBytes = 8;
inline constexpr uint64_t kSubGroupScratchBytes = 8;

}  // namespace weft::compiler
