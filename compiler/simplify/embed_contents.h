#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Makes a constant of each small buffer or structure whose bytes the variant knows. Generated code keeps its shapes
/// and strides in those. An argument is left alone unless the kernel only reads it, and never looks at its address.
///
///   k(constant long* shape) { i % shape[1] }    =>    constant long shape[] = {12, 50}; k() { i % shape[1] }
void embedContents(Kernel& kernel);

}  // namespace weft::compiler
