#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Marks each `or` in an index whose operands share no bit, which makes it a sum with a stride. LLVM writes sums that
/// way, and loses the mark when it regroups them in a loop.
///
///   for (k = 0; k < 4; ++k) a[group << 5 | k << 3 | lid]
void recoverSums(Function& body);

}  // namespace weft::compiler
