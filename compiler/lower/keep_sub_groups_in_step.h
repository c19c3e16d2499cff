#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Sets `Kernel::knowsSubGroups`. Needs built-ins linked, and their queries not yet answered.
void noticeSubGroups(Kernel& kernel);

/// Orders a sub-group's accesses as a GPU does, which runs each for all its work-items before the next. That takes a
/// sub-group barrier between any two that may conflict, which costs nothing where the sub-group is one vector.
///
///   if (lane <= last) v[lane] = 1;        if (lane <= last) v[lane] = 1;
///   if (lane == 0) v[last] = 2;     =>    if (lane == 0) { sub_group_barrier(); v[last] = 2; }
///
/// Comes before any pass that moves accesses.
void keepSubGroupsInStep(Kernel& kernel);

}  // namespace weft::compiler
