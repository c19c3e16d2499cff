#include "compiler/lower/order_signals.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool reachesOtherThreads(const Value* operand, const Kernel& kernel) {
  if (!operand->getType()->isPointerTy()) {
    return false;
  }
  const unsigned space = operand->getType()->getPointerAddressSpace();
  return space == kGlobal || space == kGeneric || (space == kLocal && !kernel.variant.runsGroupOnOneThread());
}

bool isSignal(const Instruction& access, const Kernel& kernel) {
  return (access.isVolatile() || access.isAtomic()) &&
         any_of(access.operand_values(), [&](const Value* operand) { return reachesOtherThreads(operand, kernel); });
}

/// Fences, since a vector or a copy cannot be atomic, and since they hold however the access is widened. If a loop
/// waits here, the access itself says so.
void surroundWithFences(Instruction& access) {
  if (!isa<LoadInst>(access)) {
    tag(*Builder(&access).CreateFence(AtomicOrdering::Release), kNotAwaited);
  }
  if (!isa<StoreInst>(access)) {
    tag(*Builder(access.getNextNode()).CreateFence(AtomicOrdering::Acquire), kNotAwaited);
  }
}

bool isOrderedAlready(const Instruction& access) {
  const auto* load = dyn_cast<LoadInst>(&access);
  const auto* store = dyn_cast<StoreInst>(&access);
  return (load && isAcquireOrStronger(load->getOrdering())) || (store && isReleaseOrStronger(store->getOrdering()));
}

}  // namespace

void orderSignals(Kernel& kernel) {
  for (Instruction* access : collect<Instruction>(*kernel.body)) {
    if (!isSignal(*access, kernel) || isOrderedAlready(*access)) {
      continue;
    }
    if (auto* update = dyn_cast<AtomicRMWInst>(access)) {
      update->setOrdering(AtomicOrdering::SequentiallyConsistent);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(access)) {
      exchange->setSuccessOrdering(AtomicOrdering::SequentiallyConsistent);
      exchange->setFailureOrdering(AtomicOrdering::SequentiallyConsistent);
    } else {
      surroundWithFences(*access);
    }
  }
}

}  // namespace weft::compiler
