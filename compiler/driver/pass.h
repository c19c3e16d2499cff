#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// What is true of a kernel from the pass that gives it to the one that ends it. verifier.cpp checks each.
enum Property : unsigned {
  kMayFold = 1 << 0,     ///< No lane is poison and no target's idiom is spelt out, so LLVM may simplify.
  kSettled = 1 << 1,     ///< No multiply-add is left to LLVM's choice.
  kInlined = 1 << 2,     ///< The body calls no function but subroutines and the cold paths of built-ins.
  kBound = 1 << 3,       ///< Ids and sizes are the body's arguments.
  kPlaced = 1 << 4,      ///< Local variables are places in the arena.
  kNormalFlow = 1 << 5,  ///< As `normaliseFlow` leaves it. The runner restores it.
  kLowered = 1 << 6,     ///< Sub-group functions work on lanes or through memory.
  kConverged = 1 << 7,   ///< No barrier lets a work-item overtake, or leaves lanes apart where they must be together.
  kNoStack = 1 << 8,     ///< Private variables are values, or places in the arena.
  kSplit = 1 << 9,       ///< The regions have no barrier, and what they keep once is uniform.
  kBundled = 1 << 10,    ///< Each region has a bundle that is safe for it.
  kEmitted = 1 << 11,    ///< No collective is left.
};
using Properties = unsigned;

struct Pass {
  enum Need { Required, Optional };

  llvm::StringLiteral name;  ///< For `WEFT_DISABLE`, dumps, `weft-opt` and messages.
  Changed (*run)(Kernel&, Analyses&);
  bool (*when)(const Kernel&);
  Need need;
  Properties needs = 0;
  Properties gives = 0;
  Properties ends = 0;
};

/// Passes after which the kernel is worth looking at.
struct Stage {
  llvm::StringLiteral name;
  ArrayRef<Pass> passes;
};

/// In running order.
ArrayRef<Stage> allStages();

/// Null if there is none. Of a pass that runs twice, the first.
const Pass* findPass(llvm::StringRef name);

}  // namespace weft::compiler
