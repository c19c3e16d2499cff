#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Why a region cannot be vectorized, or null if it can.
const char* findObstacle(const Shapes& shapes);

}  // namespace weft::compiler
