#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Keeps in a register what one iteration stores and the next loads. Such a recurrence otherwise waits for memory in
/// every iteration, and far longer under a mask.
///
///   for (j = 1; j < n; ++j) row[j] = f(row[j - 1]);    =>    last = row[0]; for (...) row[j] = last = f(last);
Changed forwardStores(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
