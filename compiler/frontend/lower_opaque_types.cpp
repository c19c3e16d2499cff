#include "compiler/frontend/lower_opaque_types.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

class OpaqueToPointer : public ValueMapTypeRemapper {
 public:
  Type* remapType(Type* type) override {
    if (isa<TargetExtType>(type)) {
      return PointerType::get(type->getContext(), kConstant);
    }
    if (!isa<ArrayType, StructType, FunctionType>(type)) {
      return type;
    }
    if (!aggregates_.contains(type)) {
      Type* rebuilt = rebuild(type);
      aggregates_[type] = rebuilt;
    }
    return aggregates_[type];
  }

 private:
  Type* rebuild(Type* type) {
    const auto parts = map_to_vector(type->subtypes(), [&](Type* part) { return remapType(part); });
    if (equal(parts, type->subtypes())) {
      return type;
    }
    if (auto* function = dyn_cast<FunctionType>(type)) {
      return FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), function->isVarArg());
    }
    if (auto* record = dyn_cast<StructType>(type)) {
      return StructType::get(type->getContext(), parts, record->isPacked());
    }
    return ArrayType::get(parts.front(), type->getArrayNumElements());
  }

  DenseMap<Type*, Type*> aggregates_;
};

/// A function's type is fixed, so its body moves to a new one.
void retype(Function& old, FunctionType* type) {
  Function* fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->takeName(&old);
  fresh->copyAttributesFrom(&old);
  fresh->copyMetadata(&old, 0);
  fresh->stealArgumentListFrom(old);
  fresh->splice(fresh->end(), &old);
  for (llvm::Argument& argument : fresh->args()) {
    argument.mutateType(type->getParamType(argument.getArgNo()));
  }
  old.replaceAllUsesWith(fresh);
  old.eraseFromParent();
}

}  // namespace

void lowerOpaqueTypes(Module& module) {
  OpaqueToPointer types;
  for (Function& function : make_early_inc_range(module)) {
    Type* type = types.remapType(function.getFunctionType());
    if (type != function.getFunctionType()) {
      retype(function, cast<FunctionType>(type));
    }
  }
  ValueToValueMapTy unchanged;
  ValueMapper mapper(unchanged, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
  for (Function& function : module) {
    mapper.remapFunction(function);
  }
}

}  // namespace weft::compiler
