#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Gets a 64-bit remainder from the quotient beside it, since vectors have no instruction that gives both.
///
///   q = a / b; r = a % b    =>    q = a / b; r = a - q * b
void shareDivisions(Function& function);

}  // namespace weft::compiler
