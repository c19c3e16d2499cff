#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Marks the atomic and volatile reads on which no loop waits, so that work-items may run as lanes around them. A loop
/// does not wait if it would go on just the same, or end by itself, were all other work-items stopped:
///
///   for (i = 0; i < n; ++i) sum += atomic_or(&a[i], 0);           nothing that is read steers it
///   do old = *p; while (atomic_cmpxchg(p, old, f(old)) != old);   it goes round only if another has got on
///   while ((i = atomic_inc(next)) < n) work(i);                   no one takes the counter back
///
/// A limit on the number of tries proves nothing: lanes would use theirs up while the holder of the lock stood still.
///
/// Needs arithmetic folded, and local variables not yet placed.
void proveProgress(Kernel& kernel);

}  // namespace weft::compiler
