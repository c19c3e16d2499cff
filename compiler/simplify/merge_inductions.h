#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Gives a loop that steps a pointer one induction variable, from which the pointer and its other induction variables
/// follow. Otherwise each row of a bundle steps its own, and each is kept across barriers. Clang's SPIR-V makes such
/// loops of most.
///
///   for (p = a, left = n; left != 0; p += 4, --left)    =>    for (k = 0; n - k != 0; ++k) { p = a + 4 * k; }
void mergeInductions(Function& function);

}  // namespace weft::compiler
