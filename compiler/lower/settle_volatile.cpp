#include "compiler/lower/settle_volatile.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool hasFastMaths(const Function& function) {
  return any_of(instructions(function),
                [](const Instruction& each) { return isa<FPMathOperator>(each) && each.getFastMathFlags().any(); });
}

/// One component at a time, since LLVM cannot split the fence of a vector.
Value* emitFence(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (!type->isVectorTy()) {
    return builder.CreateArithmeticFence(value, type);
  }
  Value* fenced = PoisonValue::get(type);
  for (const unsigned component : seq(componentsOf(type))) {
    Value* part = emitFence(builder, builder.CreateExtractElement(value, component));
    fenced = builder.CreateInsertElement(fenced, part, component);
  }
  return fenced;
}

/// Stores to any memory are fenced, because a masked one cannot be volatile.
void fenceValue(Instruction& access) {
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Builder builder(store);
    store->setOperand(0, emitFence(builder, store->getValueOperand()));
  } else if (is_contained({kPrivate, kGeneric}, getLoadStoreAddressSpace(&access))) {
    const SmallVector<Use*> uses(make_pointer_range(access.uses()));
    Builder builder(access.getNextNode());
    Value* fenced = emitFence(builder, &access);
    for_each(uses, [&](Use* use) { use->set(fenced); });
  }
}

/// No fence hides that two reads of a variable agree, or what an integer's bits are made of.
void forbidReassociation(Function& function) {
  for (Instruction& instruction : make_filter_range(instructions(function), IsaPred<FPMathOperator>)) {
    instruction.setHasAllowReassoc(false);
  }
}

void makePlain(Instruction& access) {
  if (auto* load = dyn_cast<LoadInst>(&access)) {
    load->setVolatile(false);
  } else {
    cast<StoreInst>(access).setVolatile(false);
  }
}

}  // namespace

void settleVolatile(Module& module) {
  const bool needsFences = any_of(module, hasFastMaths);
  for (Function& function : module) {
    bool hasVariable = false;
    for (Instruction* access : collect<Instruction>(function)) {
      if (!isa<LoadInst, StoreInst>(access) || !access->isVolatile()) {
        continue;
      }
      if (needsFences && getLoadStoreType(access)->isFPOrFPVectorTy()) {
        fenceValue(*access);
      }
      if (getLoadStoreAddressSpace(access) == kPrivate) {
        makePlain(*access);
        hasVariable = true;
      }
    }
    if (hasVariable) {
      forbidReassociation(function);
    }
  }
}

}  // namespace weft::compiler
