#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Leaves only direct calls. The address of a function becomes a number, which is the same in all the program's
/// kernels.
///
///   p(x)    =>    switch (p) { case 1: f(x); case 2: g(x); default: fail the launch; }
///
/// A call may lead to any function of its type whose address is taken, and so seem to recurse. Such functions get a
/// copy for each set of them that is running, in which a call that would recurse fails the launch too.
///
/// Needs the whole program. Throws an `Error` if there would be too many copies.
void resolveFunctionPointers(llvm::Module& module);

}  // namespace weft::compiler
