#pragma once

#include "compiler/checks.h"
#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// A variable that holds nothing of one work-item's own across a barrier.
llvm::AllocaInst* newShareableVariable(Builder& builder, Type* type);

/// Emits calls to the checker of checks.h, and the tables that they refer to.
class CheckCalls {
 public:
  /// Starts the body with a block that enters the checker.
  explicit CheckCalls(Kernel& kernel);

  /// What is put before this is done once, after entering and before anything of the kernel's.
  Instruction* prologue() const { return prologue_; }

  /// Calls the member of `Checks` at offset `hook`, with the work-item and then `arguments`.
  Value* call(Builder& builder, size_t hook, Type* result, ArrayRef<Value*> arguments) const;

  /// A new `CheckedSite` for the place of `instruction`.
  llvm::Constant* site(const Instruction& instruction, uint32_t flags = 0, uint32_t components = 0);

  /// The number that the next site will have.
  uint64_t siteCount() const { return sites_.size(); }
  Value* item() const { return item_; }

  /// The address of a table that holds `value`.
  llvm::Constant* constant(llvm::Constant* value) const;

  /// Emits the tables. Of `code`, only the shifts are read.
  void finish(const CheckedCode& code);

 private:
  llvm::Constant* fileOf(const llvm::DILocation* place);

  Kernel& kernel_;
  Instruction* prologue_;
  Value* item_;
  /// These stand for the tables until those are whole.
  llvm::GlobalVariable* sitesToCome_;
  llvm::GlobalVariable* codeToCome_;
  SmallVector<llvm::Constant*> sites_;
  DenseMap<const llvm::DIFile*, llvm::Constant*> files_;
};

}  // namespace weft::compiler
