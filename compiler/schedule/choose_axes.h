#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Picks the axis along which lanes run: the one on which most accesses are adjacent, among those long enough to fill
/// a vector. That is x for code written with a GPU in mind, but not for `a[get_global_id(0) * n + get_global_id(1)]`.
Changed chooseAxes(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
