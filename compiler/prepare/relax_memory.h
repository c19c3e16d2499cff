#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Lets vectors in buffers be aligned only as their components are, as those in a host's own allocations often are.
void allowUnalignedVectors(Function& function);

/// Makes atomics on local memory plain operations, which they may be where a whole group runs on one thread.
void lowerLocalAtomics(Function& function);

}  // namespace weft::compiler
