#pragma once

// Between OpenCL vectors as they lie in memory, x0 y0 x1 y1 ..., and a vector for each component, x0 x1 ... and
// y0 y1 .... One shuffle would say the same, but LLVM makes several times the instructions of that.

#include "compiler/ir/basics.h"

namespace weft::compiler {

Value* extractComponent(Builder& builder, Value* interleaved, unsigned components, unsigned index);

Value* interleaveComponents(Builder& builder, ArrayRef<Value*> components);

}  // namespace weft::compiler
