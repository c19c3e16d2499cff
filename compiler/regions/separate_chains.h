#pragma once

#include "compiler/kernel.h"

namespace weft::compiler {

/// Where a work-item keeps more running sums than the CPU has registers, as in a register-blocked matrix product,
/// finishes a few of them before it starts on the next few. Each sum keeps its own order.
///
///   for k: s0 += ...; ... s15 += ...;    =>    for k: s0 += ...; ... s7 += ...;  for k: s8 += ...; ... s15 += ...;
///
/// The same goes for such a loop once it is unrolled. Needs a region with normalised loops, and leaves it so.
void separateChains(const Kernel& kernel, Function& region);

}  // namespace weft::compiler
