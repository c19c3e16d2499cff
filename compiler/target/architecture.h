#pragma once

// What a new architecture has to give. Each has a file beside this one, and a line in target.cpp.

#include <llvm/ADT/StringMap.h>

#include <set>
#include <vector>

#include "compiler/target/target.h"

namespace weft::compiler {

/// By LLVM's names.
using Features = std::set<std::string>;

/// An instruction set, by what it adds to the level before it.
struct Level {
  const char* name;
  Features added;
};

struct Architecture {
  const char* triple;
  const char* baseCpu;
  std::vector<Level> levels;
  /// To LLVM a feature implies all that came before it, but a virtual CPU may show any set.
  void (*dropWhatImplies)(llvm::StringRef absent, llvm::StringMap<bool>& features);
  /// Fills in what `features` mean for vector code, and takes out those that are not to be used.
  void (*describeVectors)(Features& features, Target& target);
};

Architecture x86();
Architecture arm();

}  // namespace weft::compiler
