#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Gives an address its stride back where an index was only taken apart to be put together again, as when a group
/// fills a tile with a halo.
///
///   float tile[18][18]; tile[i / 18][i % 18]    =>    ((float*)tile)[i]
void rejoinDivisions(Function& function);

}  // namespace weft::compiler
