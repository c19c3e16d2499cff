#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Makes sure that a loop which waits gets what it waits for, in a kernel that knows its sub-groups.
///
/// If that is another sub-group's doing, the one that spins has to give way. This sets `Kernel::yields`, which a tile
/// cannot do, so the kernel is then compiled for fibers instead.
///
/// If it is a neighbour's doing, the neighbour must not be held back for the sake of lock step. This drops those of
/// `keepSubGroupsInStep`'s barriers that could do so.
Changed letSubGroupsWait(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
