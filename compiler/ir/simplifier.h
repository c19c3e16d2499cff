#pragma once

#include <memory>

#include "compiler/ir/basics.h"

namespace llvm {
class TargetMachine;
}

namespace weft::compiler {

/// The short lists of LLVM's own passes that run between Weft's. LLVM's stock pipelines take several times as long.
class Simplifier {
 public:
  explicit Simplifier(llvm::TargetMachine& machine);
  ~Simplifier();

  llvm::DataLayout dataLayout() const;

  /// Makes variables into values, and drops what is plainly dead or repeated.
  void promoteVariables(Function& function);

  /// Only the first, and only of variables that are never indexed. No access to an array is lost.
  void promoteScalars(Function& function);

  /// Splits operations on OpenCL vectors into their components. Loads and stores stay whole.
  void splitVectors(Function& function);

  void foldArithmetic(Function& function);

  void dropDeadAndRepeated(Function& function);

  /// Folds arithmetic and branches, and gives loops the form in which their length can be told.
  void canonicalise(Function& function);

  /// Moves what it can out of loops, memory accesses included, and drops repeated loads.
  void optimise(Function& function);

  /// Lowers switches, and leaves only reducible loops, each with a preheader, one latch, exits of its own and a phi
  /// for every value that leaves it.
  void normaliseLoops(Function& function);

  /// Makes vectors of one work-item's own loops and alike operations.
  void runVectorizers(Function& function);

  /// Cleans up what the vectorizer emitted, without second-guessing its choice of instructions.
  void tidy(Function& function, bool isThorough);

  /// A region that is called takes all of the kernel's inputs, and uses few.
  void dropUnusedArguments(llvm::Module& module);

 private:
  struct Managers;
  const llvm::TargetMachine& machine_;
  std::unique_ptr<Managers> managers_;
};

}  // namespace weft::compiler
