#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Estimates the operations that `code` spends on moving values between `available` registers and the stack, each
/// time that it runs. Whatever is needed last is given up first. `registersOf` is 0 for a value that needs none.
double countSpills(ArrayRef<const Instruction*> code, bool repeats, unsigned available,
                   llvm::function_ref<unsigned(const Value*)> registersOf);

}  // namespace weft::compiler
