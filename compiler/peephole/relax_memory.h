#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Lets vectors in buffers be aligned only as their components are, as those in a host's own allocations often are.
void allowUnalignedVectors(Function& function);

/// Lets a work-item that has drawn the last ticket read what the others wrote before they drew theirs. GPU programs
/// put no fence there, and a CPU with a weak memory order could read early. It comes last, so as to hinder no pass.
void acquireWithTickets(Function& function);

/// Makes atomics on local memory, and on a worker's own totals, plain operations, which they may be where a whole group
/// runs on one thread.
void lowerLocalAtomics(Kernel& kernel, Function& function);

}  // namespace weft::compiler
