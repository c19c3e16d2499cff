#pragma once

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// Holds each phi of a region in stack variables, which the edges into its block assign. Blocks can then be emitted in
/// any number of copies, and LLVM makes the variables into phis again.
class PhiVariables {
 public:
  explicit PhiVariables(BundleBuilder& builder) : builder_(builder) {}

  /// Forgets the phis of `block`, so that what an earlier visit left there is not kept alive.
  /// They become zero, unless they are sure to be assigned before they are read.
  void clear(const BasicBlock* block, bool willBeAssigned);

  /// Assigns the phis of `to` for the lanes of `mask`, or for all lanes if none of the others can have a value yet.
  void assign(const BasicBlock* from, const BasicBlock* to, const Mask& mask, bool isFirst);

  /// Defines the phis of `block`, on entering it.
  void read(const BasicBlock* block);

 private:
  const Widened& variablesOf(const llvm::PHINode& phi);

  BundleBuilder& builder_;
  DenseMap<const llvm::PHINode*, Widened> variables_;
};

}  // namespace weft::compiler
