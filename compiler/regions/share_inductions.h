#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Rewrites an induction variable that starts differently in each work-item but advances alike as its start plus a
/// uniform induction variable. It then needs no array to cross a barrier, and keeps its stride.
///
///   for (i = gid; ...; i += size)    =>    for (k = 0; ...; k += size) { i = gid + k; ... }
///
/// Touches only loops with a barrier.
Changed shareInductions(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
