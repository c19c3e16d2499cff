#pragma once

#include <vector>

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Cuts the body into regions. Running each for all work-items before the next is what a barrier asks for.
///
///   a(); for (...) { b(); barrier(); c(); } d();    =>    0: a(); b(); go to 1
///                                                         1: c(); if (...) { b(); go to 1 } else d();
Changed splitAtBarriers(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
