#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Makes loops of the functions that call themselves, or each other, last. All other recursion is left to be refused.
///
///   gcd(a, b) { return b ? gcd(b, a % b) : a; }    =>    gcd(a, b) { while (b) (a, b) = (b, a % b); return a; }
void loopRecursion(llvm::Module& module);

}  // namespace weft::compiler
