#pragma once

#include "compiler/variant.h"

namespace weft::compiler {

/// The optimisations that `CodeOptions::disabled` can name. None changes a result.
enum class Optimisation {
  Aliasing,
  AllLanes,
  Constants,
  Copies,
  Guesses,
  Interleave,
  LaneAxis,
  LocalAtomics,
  LockStep,
  MergeGroups,
  Rows,
  SkipBlocks,
  SubGroupLanes,
  Unroll,
};

bool isEnabled(Optimisation optimisation, const CodeOptions& options);

}  // namespace weft::compiler
