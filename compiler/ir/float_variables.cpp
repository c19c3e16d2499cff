#include "compiler/ir/float_variables.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool leavesOnlyZeros(const User* user) {
  const auto* fill = dyn_cast<MemSetInst>(user);
  return isa<LifetimeIntrinsic>(user) || (fill && PatternMatch::match(fill->getValue(), PatternMatch::m_Zero()));
}

/// Returns whether `pointer` has no use but these accesses.
bool findAccesses(Value& pointer, SmallVector<Instruction*>& accesses) {
  return all_of(pointer.users(), [&](User* user) {
    if (isa<GEPOperator, AddrSpaceCastOperator>(user)) {
      return findAccesses(*user, accesses);
    }
    if (isa<LoadInst, StoreInst>(user)) {
      accesses.push_back(cast<Instruction>(user));
      return getLoadStoreType(user)->isFPOrFPVectorTy();
    }
    return leavesOnlyZeros(user);
  });
}

}  // namespace

FloatVariables::FloatVariables(Function& function) {
  for (AllocaInst* variable : collect<AllocaInst>(function)) {
    consider(*variable);
  }
  for (Value& object : concat<Value>(function.getParent()->globals(), function.args())) {
    if (object.getType() == PointerType::get(function.getContext(), kLocal)) {
      consider(object);
    }
  }
}

const FloatVariables::Accesses* FloatVariables::accessesTo(const Value* value) const {
  const auto found = accesses_.find(value);
  return found == accesses_.end() ? nullptr : &found->second;
}

void FloatVariables::consider(Value& object) {
  SmallVector<Instruction*> found;
  const auto fitsTheElements = [&](const Instruction* access) {
    const Type* element = getLoadStoreType(access)->getScalarType();
    return element == getLoadStoreType(found.front())->getScalarType() &&
           getLoadStoreAlignment(access) >= element->getScalarSizeInBits() / 8;
  };
  if (!findAccesses(object, found) || !all_of(found, fitsTheElements)) {
    return;
  }
  Accesses& accesses = accesses_[&object];
  for (Instruction* access : found) {
    variables_[access] = &object;
    if (auto* load = dyn_cast<LoadInst>(access)) {
      accesses.loads.push_back(load);
    } else {
      accesses.stores.push_back(cast<StoreInst>(access));
    }
  }
}

}  // namespace weft::compiler
