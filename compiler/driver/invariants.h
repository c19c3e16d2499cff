#pragma once

#include "compiler/driver/pass.h"

namespace weft::compiler {

/// How an invariant is broken, or nothing.
struct Breach {
  const char* what = nullptr;
  const Instruction* where = nullptr;
};

struct Invariant {
  Property property;
  llvm::StringLiteral name;
  Breach (*check)(const Kernel&, Analyses&);  ///< Null if the property is only about the order of passes.
};

/// One for each property. A check may count on those before it.
ArrayRef<Invariant> allInvariants();

}  // namespace weft::compiler
