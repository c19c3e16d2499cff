#pragma once

#include "compiler/analysis/flow.h"

namespace weft::compiler {

/// Whether a work-item may loop until another has done something, as it does at a lock. Run side by side, the one
/// that holds the lock would wait for those that want it.
///
/// A loop that only retries a compare-and-exchange does not count: one lane succeeds in each round.
bool waitsForOthers(const Flow& flow);

}  // namespace weft::compiler
