#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Makes signed arithmetic wrap, as hashes all over GPU code count on. C leaves overflow undefined, and a variant that
/// knows more would fold more by that. It comes before anything is folded.
///
///   add nsw a, b    =>    add a, b
void wrapIntegers(Function& function);

}  // namespace weft::compiler
