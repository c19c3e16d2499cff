#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Gives a loop a count of its own where all work-items make the same number of trips from different starts. It is
/// then no longer divergent, and can be unrolled.
///
///   for (i = lid; i < 512; i += 128)    =>    for (i = lid, k = 0; k < 4; i += 128, ++k)    in a group of 128
void evenOutTrips(Function& function);

}  // namespace weft::compiler
