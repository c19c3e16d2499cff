#pragma once

// Left to LLVM, an atomic update of a floating-point number gives any NaN, and its minimum is either of two zeros. Weft
// makes the instructions itself: a sum's NaN is the canonical one, and -0 is less than +0. Only a sum of halves
// passes a NaN on, or makes the CPU's, since Khronos' conformance tests compare its bits with the host's.

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// What `update` makes of `old` with `operand`. A NaN is as the CPU gives it, so that a chain of them stays short.
Value* emitUpdate(Builder& builder, const Target& target, const llvm::AtomicRMWInst& update, Value* old,
                  Value* operand);

/// `result`, from `emitUpdate`, as memory is to hold it.
Value* emitStoredValue(Builder& builder, const llvm::AtomicRMWInst& update, Value* result);

/// Turns each such update into a loop around a compare-and-exchange.
void expandFloatUpdates(Kernel& kernel, Function& function);

}  // namespace weft::compiler
