#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// The private and local objects that hold one floating-point type, and whose every access is known. A load of one
/// gives what some store to it was given.
class FloatVariables {
 public:
  struct Accesses {
    SmallVector<llvm::LoadInst*> loads;
    SmallVector<llvm::StoreInst*> stores;
  };

  explicit FloatVariables(Function& function);

  /// The variable that `access` loads or stores, or null.
  Value* variableOf(const Value* access) const { return variables_.lookup(access); }

  /// Null if `value` is not such a variable.
  const Accesses* accessesTo(const Value* value) const;

 private:
  void consider(Value& object);

  DenseMap<const Value*, Value*> variables_;
  DenseMap<const Value*, Accesses> accesses_;
};

}  // namespace weft::compiler
