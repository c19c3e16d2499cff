#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/analysis/steady_loads.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// How a value differs between the work-items of a bundle.
struct Shape {
  Stride lanes = Stride::uniform();
  Stride rows = Stride::uniform();

  bool isUniform() const { return lanes.isUniform() && rows.isUniform(); }
  bool operator==(const Shape&) const = default;
};

/// The work-items that are looked at together.
struct Extent {
  Axes axes;
  unsigned span = 0;  ///< How many along the lanes' axis, or 0 for a whole tile.
  bool hasRows = false;
  Guessing guessing = Guessing::Nothing;

  static Extent wholeTile() { return {}; }
  static Extent oneVector(const Kernel& kernel) {
    return {.axes = kernel.axes(), .span = kernel.target.vectorBits / 32};
  }
  static Extent oneVector(const Kernel& kernel, const Function& region) {
    return {.axes = kernel.axesOf(region), .span = oneVector(kernel).span};
  }
  /// One vector in each of several rows, if a tile has rows that the kernel tells apart.
  static Extent withRows(const Kernel& kernel);

  auto operator<=>(const Extent&) const = default;
};

/// The shape of each value of a body or region, and where its work-items diverge.
class Shapes {
 public:
  Shapes(const Flow& flow, const Extent& extent);

  Shape of(const Value* value) const { return shapes_.lookup(value); }

  /// Whether the shape of `instruction` holds only once it has been tested.
  bool isGuess(const Instruction* instruction) const { return guesses_.contains(instruction); }
  const DenseSet<const Instruction*>& guesses() const { return guesses_; }

  /// Whether any branch may go different ways in different rows.
  bool rowsDiverge() const { return rowsDiverge_; }

  const Flow& flow() const { return flow_; }
  const Extent& extent() const { return extent_; }
  const Divergence& divergence() const { return divergence_; }

  /// Whether `value` follows a global or group id, and so crosses any one bound in few bundles.
  bool rangesFar(const Value* value) const { return farRanging_.contains(value); }

 private:
  void seed(const Function& function);
  bool sweep();
  bool update(const Instruction& instruction, bool canStartOver);
  Shape ofPhi(const llvm::PHINode& phi) const;
  Shape ofOperation(const Instruction& instruction) const;
  Shape varying() const;

  const Flow& flow_;
  Extent extent_;
  Divergence divergence_;
  std::optional<SteadyLoads> steadyLoads_;  ///< For a whole tile.
  bool rowsDiverge_ = false;
  DenseMap<const Value*, Shape> shapes_;
  DenseSet<const Instruction*> guesses_;
  DenseSet<const Value*> farRanging_;
  /// The blocks that may end after something was done that cannot be done twice.
  DenseSet<const BasicBlock*> committed_;
};

}  // namespace weft::compiler
