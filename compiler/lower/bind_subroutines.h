#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Gives each subroutine the body's arguments before its own, and its own copy of what it takes by value. Needs the
/// body declared, and leaves callers before their callees in the module.
void bindSubroutines(Kernel& kernel);

/// Lets a subroutine use a constant, or an argument of the kernel, in place of a parameter that is always given it.
/// What is known of that then holds there too. Passes nothing for the parameters that are left unused.
///
///   f(a, 3, x); f(a, 3, y);    =>    f(x); f(y);
void shareArguments(Kernel& kernel);

}  // namespace weft::compiler
