#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Notes on each argument of a subroutine the stride that all its calls from vector code agree on. Its vector form then
/// takes that argument as one scalar, and keeps branches on it and accesses through it as cheap as its caller would.
Changed shapeArguments(Kernel& kernel, Analyses& analyses);

}  // namespace weft::compiler
