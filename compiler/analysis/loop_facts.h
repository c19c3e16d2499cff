#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// LLVM's view of a function's loops, outside any pass manager.
struct LoopFacts {
  explicit LoopFacts(Function& function)
      : dominators(function),
        loops(dominators),
        assumptions(function),
        libraryNames(function.getParent()->getTargetTriple()),
        library(libraryNames),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::AssumptionCache assumptions;
  llvm::TargetLibraryInfoImpl libraryNames;
  llvm::TargetLibraryInfo library;
  llvm::ScalarEvolution evolution;
};

}  // namespace weft::compiler
