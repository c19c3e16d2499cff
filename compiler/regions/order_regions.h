#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Where work-items may wait for different regions, says which of those runs next. `starts` has the body's block at
/// which each region begins.
///
/// The earliest in flow order does, so that no region runs while someone is still on the way to it. But a work-item
/// that returns counts as having reached the group's barriers, and so must have finished before one of them opens.
void orderRegions(Regions& regions, ArrayRef<BasicBlock*> starts, const Shapes& shapes);

}  // namespace weft::compiler
