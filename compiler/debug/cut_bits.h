// Shifts, masks and casts, each of which takes the bits of its result from some bits of one number.

#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// That number, or null if `value` is no such operation.
Value* wholeCutBy(Value* value);

/// The bits of that number on which the `wanted` bits of `cut` depend.
Value* bitsBehind(Builder& ir, Instruction& cut, Value* wanted);

}  // namespace weft::compiler
