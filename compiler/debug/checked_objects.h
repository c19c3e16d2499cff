#pragma once

#include "compiler/debug/check_calls.h"

namespace weft::compiler {

/// Finds the `CheckedObject` that a pointer was derived from, following it through phis, selects and integers at run
/// time. Going by the address instead would miss an overrun that lands in the next object. Of a pointer that comes from
/// memory, the checker is asked before any index is added.
class CheckedObjects {
 public:
  /// Of a `CheckedObject`, as words.
  struct Fields {
    Value* begin;
    Value* bytes;
    Value* flags;
  };

  CheckedObjects(const Kernel& kernel, const CheckCalls& calls);

  /// A `CheckedObject*`, which may be null. `pointer` may also be an integer.
  Value* of(Value* pointer);

  /// Of an object that `of` has given. Those of a null one are zero.
  Fields fieldsOf(Builder& builder, Value* object);

  /// Whether `pointer` may have been in memory or in an integer.
  static bool isGuessed(const Value* pointer);

  /// Whether `pointer` is into memory of Weft's own, which needs no checks.
  bool isInternal(const Value* pointer) const;

 private:
  Value* find(Value* pointer);
  Value* findInSum(llvm::BinaryOperator& sum);
  Value* askChecker(Value* pointer);
  Value* describeArgument(llvm::Argument& argument);
  Value* describeVariable(Value* begin, Type* type, uint64_t flags, const llvm::Twine& name);
  Value* describe(Value* begin, Value* bytes, uint64_t flags, Value* name);

  const Kernel& kernel_;
  const CheckCalls& calls_;
  Builder prologue_;
  DenseMap<Value*, Value*> objects_;
  DenseMap<const Value*, Fields> fields_;  ///< Where the prologue has them, so that they fold.
  llvm::Constant* unknown_ = nullptr;
};

}  // namespace weft::compiler
