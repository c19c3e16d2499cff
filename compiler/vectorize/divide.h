#pragma once

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// The optimiser may have dropped a division's guard because of a branch, which inactive lanes did not take.
inline bool mayTrap(const Instruction& instruction, const Mask& mask) {
  return instruction.isIntDivRem() && !mask.isFull() && !isPure(instruction);
}

/// One vector of an integer division or remainder. No CPU has an instruction for that.
Value* divideLanes(BundleBuilder& builder, llvm::BinaryOperator& division, Part part, const Mask& mask);

}  // namespace weft::compiler
