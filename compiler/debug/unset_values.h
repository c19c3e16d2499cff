#pragma once

#include <llvm/Analysis/PostDominators.h>

#include "compiler/debug/checked_accesses.h"

namespace weft::compiler {

/// Which of a function's values may come from local memory that has not been set.
class UnsetValues {
 public:
  explicit UnsetValues(Function& function);

  bool mayBeUnset(const Value* value) const { return values_.contains(value); }

  /// The private variable that `pointer` is into, if it may hold such values and they can be followed through it.
  llvm::AllocaInst* variableOf(Value* pointer) const;

  /// Where the sides of `branch` meet, if nothing outside the group can tell which was taken. Otherwise null.
  BasicBlock* joinOf(const Instruction& branch) const { return joins_.lookup(&branch); }

  /// The joins of such branches that `block` is on the way to.
  ArrayRef<BasicBlock*> joinsAfter(const BasicBlock* block) const;
  bool isJoin(const BasicBlock* block) const { return joinBlocks_.contains(block); }

 private:
  void visit(Instruction& instruction);
  void visitWrite(const CheckedAccess& write, bool writesUnset);
  void findJoin(Instruction& branch);

  llvm::PostDominatorTree postDominators_;
  DenseSet<const Value*> values_;  ///< With the copies that move them.
  DenseMap<const Value*, bool> isFollowed_;
  DenseMap<const Instruction*, BasicBlock*> joins_;
  DenseSet<const BasicBlock*> joinBlocks_;
  DenseMap<const BasicBlock*, SmallVector<BasicBlock*, 2>> joinsAfter_;
  DenseSet<const Value*> variables_;
};

/// What a store or an atomic operation puts into memory, or null for a copy or a fill.
Value* writtenValueOf(Instruction& instruction);

}  // namespace weft::compiler
