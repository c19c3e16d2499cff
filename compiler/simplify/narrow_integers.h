#pragma once

// Optimisers widen `int` induction variables to 64 bits, which halves the lanes of a register and hides strides behind
// masks. A SPIR-V module may have been through one, and `size_t` in source has the same effect.

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Compares an induction variable in 32 bits where it fits them, and makes any narrow copy of it its low half. One that
/// starts at a constant is left alone, being the same in all work-items.
///
///   for (long i = lid; i < 4096; i += 64)    =>    for (long i = lid; (int)i < 4096; i += 64)
void narrowInductions(Function& function);

/// Narrows the phis of which only the low half is ever used. Folding then narrows what feeds them.
///
///   for (ulong i = gid; ...; i += n) a[(uint)i]    =>    for (uint i = gid; ...; i += n) a[i]
void narrowPhis(Function& function);

/// Compares a widened value in its own width, where the other side is known to fit. Folding would undo this.
///
///   for (ulong row = 0; row < 20; ++row) if (row < (ulong)lid)    =>    ... if ((uint)row < lid)
void narrowComparisons(Function& function);

}  // namespace weft::compiler
