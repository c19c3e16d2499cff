#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Reads all of a small record where its first field is read. A load for each lane and a transposition cost little more
/// than one gather, and the other fields then need none, even in later blocks or in the next round of a loop.
///
///   while (n->axis >= 0)                            while ((axis, cut, left, right) = *n, axis >= 0)
///     n = nodes + (x < n->cut ? n->left : n->right);    =>    n = nodes + (x < cut ? left : right);
///
/// The record is aligned, so it lies in one page, and it is in a buffer that the kernel does not write.
Changed readRecords(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
