#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Finds the `CheckedObject` that a pointer was derived from, following it through phis and selects at run time. Going
/// by the address instead would miss an overrun that lands in the next object.
class CheckedObjects {
 public:
  /// What it adds for variables goes before `prologue`.
  CheckedObjects(const Kernel& kernel, Instruction* prologue);

  /// A `CheckedObject*`. It is null where the pointer came from memory or from an integer.
  Value* of(Value* pointer);

  /// Whether `pointer` is into memory of Weft's own, which needs no checks.
  bool isInternal(const Value* pointer) const;

 private:
  Value* find(Value* pointer);
  Value* describe(Value* begin, Type* type, uint64_t flags, const llvm::Twine& name);

  const Kernel& kernel_;
  Builder prologue_;
  DenseMap<Value*, Value*> objects_;
};

}  // namespace weft::compiler
