#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Gives the body the arguments of inputs.h, and answers its queries from them or from the variant's facts.
///
///   k(a, n) { a[get_global_id(0)] = n; }    =>    body(..., globalId.x, ..., a, n) { a[globalId.x] = 7; }
///
/// Needs a flat body, and `mergesGroups` settled. Leaves no primitive but the collective ones.
void bindInputs(Kernel& kernel);

/// A function that takes the inputs, and then the parameters of `kernel.body`, in whose place it is put.
void declareBody(Kernel& kernel);

/// The work-item's number within its tile, from the inputs.
Value* emitLinearPosition(Builder& builder, const Kernel& kernel);

}  // namespace weft::compiler
