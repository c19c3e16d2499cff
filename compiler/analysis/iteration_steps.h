#pragma once

#include "compiler/analysis/step.h"

namespace weft::compiler {

/// How a value changes from one iteration of a loop to the next: a step, with iterations in the place of work-items.
/// It is good for choosing what to do, and proves nothing.
class IterationSteps {
 public:
  explicit IterationSteps(const Loop& loop) : loop_(loop) {}

  Step of(const Value* value);

 private:
  Step ofPhi(const llvm::PHINode& phi);

  const Loop& loop_;
  DenseMap<const Value*, Step> steps_;
};

}  // namespace weft::compiler
