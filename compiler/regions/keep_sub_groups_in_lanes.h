#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Where each sub-group is a run of one row, makes its shuffles and ballots operations on a vector's lanes, and drops
/// its barriers, since lanes never part. Otherwise they are left to go through memory.
///
/// Needs normalised flow.
void keepSubGroupsInLanes(Kernel& kernel);

}  // namespace weft::compiler
