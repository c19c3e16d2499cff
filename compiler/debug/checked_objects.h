#pragma once

#include "compiler/debug/check_calls.h"

namespace weft::compiler {

/// Finds the `CheckedObject` that a pointer was derived from, following it through phis, selects and integers at run
/// time. Going by the address instead would miss an overrun that lands in the next object. Of a pointer that comes from
/// memory, the checker is asked before any index is added.
class CheckedObjects {
 public:
  CheckedObjects(const Kernel& kernel, const CheckCalls& calls);

  /// A `CheckedObject*`, which may be null. `pointer` may also be an integer.
  Value* of(Value* pointer);

  /// Whether `pointer` may have been in memory or in an integer.
  static bool isGuessed(const Value* pointer);

  /// Whether `pointer` is into memory of Weft's own, which needs no checks.
  bool isInternal(const Value* pointer) const;

 private:
  Value* find(Value* pointer);
  Value* findInSum(llvm::BinaryOperator& sum);
  Value* askChecker(Value* pointer);
  Value* describeArgument(llvm::Argument& argument);
  Value* describe(Value* begin, Type* type, uint64_t flags, const llvm::Twine& name);

  const Kernel& kernel_;
  const CheckCalls& calls_;
  Builder prologue_;
  DenseMap<Value*, Value*> objects_;
};

}  // namespace weft::compiler
