#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Reports each barrier to the checker of checks.h, and asks it about each access that is out of bounds or may race.
///
///   x = a[i]    =>    x = *(checks->access(...) ? &a[i] : &zero)
///
/// Needs inputs bound and nothing optimised yet, since an optimiser drops what is plainly out of bounds.
void insertChecks(Kernel& kernel);

}  // namespace weft::compiler
