#include "compiler/lower/settle_volatile.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool hasFastMaths(const Function& function) {
  return any_of(instructions(function),
                [](const Instruction& each) { return isa<FPMathOperator>(each) && each.getFastMathFlags().any(); });
}

/// Stores to any memory are fenced, because a masked one cannot be volatile.
void fenceValue(Instruction& access) {
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Builder builder(store);
    store->setOperand(0, fenceArithmetic(builder, store->getValueOperand()));
  } else if (is_contained({kPrivate, kGeneric}, getLoadStoreAddressSpace(&access))) {
    const SmallVector<Use*> uses(make_pointer_range(access.uses()));
    Builder builder(access.getNextNode());
    Value* fenced = fenceArithmetic(builder, &access);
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
