#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Loads the elements of a vector one by one if it is only ever taken apart, as a uniform `float4` is, or the indices
/// of a gather. A load is cheaper than a shuffle, and a broadcast from memory costs no more than a load.
void splitLoads(Function& function);

}  // namespace weft::compiler
