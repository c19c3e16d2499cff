#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// For each region with more running sums than the CPU has registers, as in a register-blocked matrix product: how many
/// registers a batch of them may fill.
Changed chooseBatches(Kernel& kernel, Analyses& analyses);

/// Loop distribution: finishes one batch of sums before it starts on the next. Each sum keeps its own order.
///
///   for k: s0 += ...; ... s15 += ...;    =>    for k: s0 += ...; ... s7 += ...;  for k: s8 += ...; ... s15 += ...;
///
/// The same goes for such a loop once it is unrolled.
Changed distributeSums(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
