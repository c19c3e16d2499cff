#pragma once

#include "compiler/analysis/accesses.h"

namespace weft::compiler {

/// The instructions that a load or store becomes. The emitter and the prices both ask here, and so cannot disagree.
enum class Lowering {
  Scalar,       ///< One access for all lanes.
  Run,          ///< One vector access.
  ReversedRun,  ///< The same and a shuffle.
  LikelyRun,    ///< A test, and then mostly a run.
  PossibleRun,  ///< A test, and then mostly not.
  Interleaved,  ///< A load of all that lies between the lanes, and a shuffle.
  Table,        ///< Loads of a whole small table, and permutes.
  Window,       ///< A test, and then mostly the same of the few registers' worth that the lanes lie in.
  Agreed,       ///< A test, and then mostly one load for all lanes, or a run of their private arrays.
  Gather,       ///< The CPU's gather or scatter.
  GatherWords,  ///< A gather of the word around each lane's narrower value.
  EachLane,     ///< A scalar access for each lane.
};

/// One vector of a load or store.
struct VectorAccess {
  const Instruction& instruction;
  const Shapes& shapes;
  const Target& target;
  unsigned lanes;
  bool isMasked;

  Lowering lowering() const;

  /// One of the last three, for lanes that may be anywhere, as they are when a test has failed.
  Lowering scatteredLowering() const;
  /// Whether a window is worth trying before that.
  bool mayLieInWindow() const;
};

}  // namespace weft::compiler
