#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Whether a loop reads neighbouring elements only within each sub-group of `size`. A wider bundle would gather them.
///
///     for (int i = get_sub_group_local_id(); i < n; i += get_sub_group_size())
///       sum += rows[get_sub_group_id() * n + i];
bool readsRunForEachSubGroup(const Shapes& shapes, unsigned size);

}  // namespace weft::compiler
