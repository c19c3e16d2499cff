#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Rewrites a counter that starts differently in each work-item but advances alike as its start plus a uniform
/// counter. It then needs no array to cross a barrier, and keeps its stride.
///
///   for (i = gid; ...; i += size)    =>    for (k = 0; ...; k += size) { i = gid + k; ... }
///
/// Needs normalised flow. Touches only loops with a barrier.
void shareCounters(Kernel& kernel);

}  // namespace weft::compiler
