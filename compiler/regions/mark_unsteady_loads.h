#pragma once

#include "compiler/ir.h"

namespace weft::compiler {

/// Marks each load of a variable that may be written before the next barrier, so that it is not taken for uniform.
///
///   v = lid == 0 ? s : 0; if (lid == 0) s = 1; barrier();
///
/// has no race, but LLVM loads `s` for all, and later bundles then find the new value.
void markUnsteadyLoads(Function& body);

}  // namespace weft::compiler
