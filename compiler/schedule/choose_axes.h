#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Picks the axis along which lanes run: the one on which most accesses are adjacent, among those long enough to fill
/// a vector. That is x for code written with a GPU in mind, but not for `a[get_global_id(0) * n + get_global_id(1)]`.
Changed chooseAxes(Kernel& kernel, Analyses& analyses);

/// Exchanges the axes of lanes and rows for a region that disagrees with the rest, as one does that fills a tile in the
/// order of `get_local_id(0) * 16 + get_local_id(1)`.
Changed turnRegions(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
