#pragma once

#include "compiler/analysis/stride.h"

namespace weft::compiler {

/// How a value changes from one iteration of a loop to the next, or from one group to the next: a stride, with those in
/// the place of work-items. It is good for choosing what to do, and proves nothing.
class IterationStrides {
 public:
  static IterationStrides ofLoop(const Loop& loop) { return {&loop, 0}; }
  /// Along x, for groups of `width` work-items.
  static IterationStrides ofGroups(int64_t width) { return {nullptr, width}; }

  Stride of(const Value* value);

 private:
  IterationStrides(const Loop* loop, int64_t groupWidth) : loop_(loop), groupWidth_(groupWidth) {}

  Stride ofInput(const llvm::Argument& input) const;
  Stride ofPhi(const llvm::PHINode& phi);

  const Loop* loop_;
  int64_t groupWidth_;
  DenseMap<const Value*, Stride> strides_;
};

}  // namespace weft::compiler
