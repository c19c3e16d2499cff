#pragma once

// A lane computes even what its work-item would have skipped, such as a shift by too much. If that is folded to poison,
// it spreads through masks to other lanes. So no lane may be poison for as long as anything is folded.

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// `result`, which the builder has just made, with no poison in it.
Value* freezeIfPoison(Builder& builder, Value* result);

/// Once nothing more is folded, freezes would only hide instructions from the code generator.
void removeFreezes(Function& function);

}  // namespace weft::compiler
