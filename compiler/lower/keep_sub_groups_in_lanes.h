#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Whether a sub-group is lanes of one vector. It may be where each is a run of one row, and no loop waits.
Changed chooseSubGroupLanes(Kernel& kernel, Analyses& analyses);

/// If so, makes its shuffles and ballots operations on a vector's lanes, and drops its barriers. Otherwise they are
/// left to go through memory.
Changed keepSubGroupsInLanes(Kernel& kernel, Analyses& analyses);

/// Sub-groups lie along the first axis on which a group has several work-items.
Axes subGroupAxes(const Kernel& kernel);

}  // namespace weft::compiler
