#pragma once

#include <optional>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// An integer or pointer in a loop's header to which each iteration adds a step, or from which it takes one.
struct Induction {
  llvm::PHINode* phi;
  Instruction* next;  ///< What the next iteration is handed.

  /// `loop` has one latch.
  static std::optional<Induction> of(const llvm::PHINode& phi, const Loop& loop);

  bool isPointer() const { return phi->getType()->isPointerTy(); }

  /// What the step is computed from. Each user asks its own question of them, such as whether they are invariant.
  SmallVector<Value*, 2> stepOperands() const;

  /// A pointer's is in bytes.
  std::optional<int64_t> constantStep() const;
  Value* emitStep(Builder& builder) const;

  /// Its value once the steps have added up to `distance`.
  Value* emitAt(Builder& builder, Value* distance, const Loop& loop) const;
};

}  // namespace weft::compiler
