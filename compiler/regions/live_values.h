#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// The values that are live at each barrier, and how each gets across.
class LiveValues {
 public:
  enum class Means {
    Recomputed,  ///< From inputs and other values.
    Uniform,     ///< Kept once, being uniform.
    Array,       ///< Kept for each work-item.
  };

  /// `shapes` are of the whole tile. Adds the arrays to `layout`.
  LiveValues(const Shapes& shapes, const DenseSet<BasicBlock*>& resumptions, ArrayLayout& layout);

  /// What the code after a barrier uses from before it, with the values that recomputing those needs.
  const llvm::SetVector<Instruction*>& at(BasicBlock* resumption) const;

  Means meansOf(const Instruction* value) const { return means_.at(value); }

  /// The offset of its array in the layout. Values that are never live at the same barrier may share one.
  uint64_t arrayOf(const Instruction* value) const { return arrays_.at(value); }

 private:
  void findBarriersCrossedBy(Instruction& value, const DenseSet<BasicBlock*>& resumptions);
  void classify(const Instruction& value, const Shapes& shapes);
  void assignArrays(const Flow& flow, ArrayLayout& layout);

  DenseMap<BasicBlock*, llvm::SetVector<Instruction*>> live_;
  DenseMap<const Instruction*, SmallVector<BasicBlock*, 2>> crossed_;
  DenseMap<const Instruction*, Means> means_;
  DenseMap<const Instruction*, unsigned> recomputeCost_;
  /// These depend on the size of a bundle, which differs between regions, so they must be recomputed.
  DenseSet<const Value*> ofSlots_;
  DenseMap<const Instruction*, uint64_t> arrays_;
};

/// The type in which an array holds a value of `type`.
Type* storedType(Type* type);

}  // namespace weft::compiler
