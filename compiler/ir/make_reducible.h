#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Gives each cycle with several entries one header, which dispatches on where a work-item was going.
///
///   if (c) goto b;  a: ...;  b: ...; goto a;    =>    to = c ? B : A;  for (;; to = A) switch (to) { A: ...; B: ...; }
///
/// An iteration is what keeps work-items in step, so it starts at each of the cycle's barriers, or else at a block
/// that every way round passes. Returns whether there was such a cycle.
bool makeReducible(Function& function);

}  // namespace weft::compiler
