#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Unrolls a loop in which each work-item walks along a row of its own, so that its accesses have neighbours to be
/// combined with.
///
///   for k: s += a[i * n + k]    =>    for k in steps of 8: s += a[i * n + k]; s += a[i * n + k + 1]; ...
///
/// Needs normalised loops, and leaves them so.
void unrollRowWalks(Kernel& kernel);

}  // namespace weft::compiler
