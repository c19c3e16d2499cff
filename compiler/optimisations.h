#pragma once

#include "compiler/variant.h"

namespace weft::compiler {

/// The optimisations that `CodeOptions::disabled` can name. None changes a result.
enum class Optimisation {
  Aliasing,
  AllLanes,
  Chains,
  Constants,
  Copies,
  Guesses,
  Interleave,
  LaneAxis,
  LocalAtomics,
  LockStep,
  MergeGroups,
  Neighbours,
  Prefetch,
  RowWalks,
  Rows,
  SkipBlocks,
  SubGroupLanes,
  Unroll,
  WholeVectors,
  WithinItem,
};

bool isEnabled(Optimisation optimisation, const CodeOptions& options);

}  // namespace weft::compiler
