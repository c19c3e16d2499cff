#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// The work-items that a GPU runs in lock step, which code with volatile local memory and no barriers relies on.
inline constexpr unsigned kWarp = 32;

/// A volatile load or store of local memory that is not atomic.
bool isWarpAccess(const Instruction& instruction);

/// Whether `function` has to run a warp as the lanes of one vector.
bool isWarpSynchronous(const Function& function);

/// Keeps LLVM from giving the two sides of a branch each their own copy of a volatile access to local memory.
void pinWarpAccesses(Function& function);

/// Where a warp cannot be one vector, as when it spans several rows, has the group wait for each other around each
/// volatile access to local memory instead.
Changed keepWarpsInStep(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
