#pragma once

// `-cl-denorms-are-zero`. The processor flushes what it computes with, but LLVM folds some arithmetic without. So that
// all variants agree, none is told the value of a floating-point argument, and a result is flushed again wherever its
// NaN is made canonical, in case `x * 1` has become `x`.

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// A linked program flushes if all of its parts do.
void setFlushesDenormals(llvm::Module& module);
bool flushesDenormals(const llvm::Module& module);

/// Makes LLVM fold constants as the processor would compute them.
void assumeFlushing(Function& function);

/// `value`, with a zero of the same sign for a denormal `float` or `double`.
Value* emitFlushed(Builder& builder, Value* value);

}  // namespace weft::compiler
