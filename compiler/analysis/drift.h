#pragma once

#include "compiler/analysis/step.h"

namespace weft::compiler {

/// How a value changes from one iteration of a loop to the next, or from one group to the next: a step, with those in
/// the place of work-items. It is good for choosing what to do, and proves nothing.
class Drift {
 public:
  static Drift overIterations(const Loop& loop) { return {&loop, 0}; }
  /// Along x, for groups of `width` work-items.
  static Drift overGroups(int64_t width) { return {nullptr, width}; }

  Step of(const Value* value);

 private:
  Drift(const Loop* loop, int64_t groupWidth) : loop_(loop), groupWidth_(groupWidth) {}

  Step ofInput(const llvm::Argument& input) const;
  Step ofPhi(const llvm::PHINode& phi);

  const Loop* loop_;
  int64_t groupWidth_;
  DenseMap<const Value*, Step> steps_;
};

}  // namespace weft::compiler
