#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// The arguments with which an entry point calls a kernel's body or regions. Those not yet set are poison.
class InputValues {
 public:
  /// Loads all that `launch`, a `Launch*`, gives.
  InputValues(Builder& builder, const Kernel& kernel, Value* launch, Value* localArena);

  Value* get(Input input, unsigned axis = 0) const { return values_[indexOf(input, axis)]; }

  /// Converts an integer to the input's width.
  void set(Input input, unsigned axis, Value* value);
  void set(Input input, Value* value) { set(input, 0, value); }

  /// Replaces all but the constants with the arguments of `callee`, to which they are passed.
  void takeFrom(const Function& callee);

  ArrayRef<Value*> all() const { return values_; }

 private:
  Value* loadParameter(unsigned index, Value* arguments) const;

  Builder& builder_;
  const Kernel& kernel_;
  SmallVector<Value*> values_;
};

/// Loads a field of one of the structures of abi.h, or one of its three if it is a `Size3`.
Value* loadField(Builder& builder, Type* type, Value* structure, size_t offset, unsigned axis = 0);

}  // namespace weft::compiler
