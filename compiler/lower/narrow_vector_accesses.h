#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Clang assigns to a part of a vector by writing all of it back, which would undo what other work-items have stored in
/// the other parts. Outside private memory, this touches only the components that the source names.
///
///   t = *p; t[j] = x; *p = t    =>    ((float*)p)[j] = x
void narrowVectorAccesses(Function& function);

}  // namespace weft::compiler
