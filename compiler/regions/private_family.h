#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Private variables that some pointer may lead to alike, with everything that uses their addresses. A pointer that is
/// passed to a subroutine is followed into it.
struct PrivateFamily {
  explicit PrivateFamily(llvm::AllocaInst* variable);

  SmallVector<llvm::AllocaInst*> variables;
  llvm::SetVector<Value*> pointers;
  llvm::SetVector<Instruction*> accesses;
  llvm::SetVector<Instruction*> otherUses;  ///< Calls and comparisons.
  bool escapes = false;
  bool isMixed = false;  ///< Some pointer may also point to something else.

  /// Whether one of `barriers`, which are blocks of `body`, is both after a use and before one.
  bool crosses(ArrayRef<const BasicBlock*> barriers, const Function& body) const;

 private:
  void addUse(const llvm::Use& use);
  void addSourcesOf(Value* pointer);
  void addSource(Value* source);
};

}  // namespace weft::compiler
