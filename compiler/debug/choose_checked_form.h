#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// A full variant with checks runs as a scalar tile, which keeps far less for each work-item than a fiber's stack. But
/// the checker takes a barrier to open only once the whole group waits or has returned, and a tile does that only where
/// all come to the same one. So this asks for fibers if they may not, or if some may wait for others anywhere else.
Changed chooseCheckedForm(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
