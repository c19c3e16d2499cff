#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// For each inner loop that gathers the same places in every round of the loop around it: whether it keeps them.
Changed chooseKeptReads(Kernel& kernel, Analyses& analyses);

/// Copies what such a loop gathers to a private array, in which the lanes are adjacent, and reads it there afterwards.
///
///   for (i...) for (j...) use(s[j]);    =>    for (i...) for (j...) use(j < kept ? copy[j] : (copy[kept++] = s[j]));
Changed keepReads(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
