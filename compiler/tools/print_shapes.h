#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Prints the body with the shape of each value across one vector in each of several rows, and says where work-items
/// diverge. Needs bound inputs and normal flow.
///
///   %index = shl i32 %position.x, 1    ; lanes: stride 2, rows: uniform
void printShapes(llvm::raw_ostream& stream, const Kernel& kernel);

}  // namespace weft::compiler
