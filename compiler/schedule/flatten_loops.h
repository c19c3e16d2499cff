#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// For each loop of differing length that is alone within another: whether the two become one.
Changed chooseFlattening(Kernel& kernel, Analyses& analyses);

/// Lets a lane that has left the inner loop start its next round of the outer one, instead of idling until all have.
///
///   for (...) { a(); do b(); while (c); d(); }    =>    for (;;) { if (!c) a(); b(); if (!c) { d(); ... } }
Changed flattenLoops(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
