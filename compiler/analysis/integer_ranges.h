#pragma once

#include <llvm/IR/ConstantRange.h>

#include "compiler/analysis/flow.h"

namespace weft::compiler {

/// Bounds on 32-bit integers. Unlike LLVM's, they follow a sum round a loop of bounded length.
///
///   for (i = 0; i < 128; ++i) sum += bytes[i];    sum is within 0 and 128 * 255
class IntegerRanges {
 public:
  explicit IntegerRanges(const Flow& flow) : flow_(flow) {}

  llvm::ConstantRange of(const Value* value);

 private:
  llvm::ConstantRange compute(const Value* value);
  /// How much `sum`, in a loop's header, may have grown since the loop began.
  llvm::ConstantRange growthOf(const llvm::PHINode& sum);
  /// Of `value - sum`, within one iteration.
  llvm::ConstantRange excessOf(const Value* value, const llvm::PHINode& sum, unsigned& budget);

  const Flow& flow_;
  DenseMap<const Value*, llvm::ConstantRange> ranges_;
};

}  // namespace weft::compiler
