#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Where OpenCL leaves only a value open, Clang and LLVM make poison, which would take along all that uses it. This
/// picks a value for `1 / 0`, for the fourth component of a 3-vector, and for those of a vector that have not been
/// assigned.
void replacePoison(Function& function);

/// Fast maths lets LLVM take a NaN or an infinity for poison too. Programs that ask for it still make them and test for
/// them, as they can on a GPU. This takes that licence back, and leaves the others.
void keepNansAndInfinities(Function& function);

}  // namespace weft::compiler
