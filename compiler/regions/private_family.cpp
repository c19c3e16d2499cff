#include "compiler/regions/private_family.h"

#include "compiler/ir/inputs.h"
#include "compiler/ir/subroutines.h"
#include "compiler/ir/tags.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The blocks that some path of at least one edge from `sources` reaches.
DenseSet<const BasicBlock*> reachableFrom(ArrayRef<const BasicBlock*> sources) {
  DenseSet<const BasicBlock*> reached;
  SmallVector<const BasicBlock*> pending(sources);
  while (!pending.empty()) {
    for (const BasicBlock* successor : successors(pending.pop_back_val())) {
      if (reached.insert(successor).second) {
        pending.push_back(successor);
      }
    }
  }
  return reached;
}

bool handsOn(const Value* value) { return isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(value); }

}  // namespace

PrivateFamily::PrivateFamily(AllocaInst* variable) {
  pointers.insert(variable);
  for (Value* pointer : growing(pointers)) {
    addSourcesOf(pointer);
    for (const Use& use : pointer->uses()) {
      addUse(use);
    }
  }
}

void PrivateFamily::addUse(const Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  if (handsOn(user)) {
    pointers.insert(user);
  } else if (isa<LoadInst, MemIntrinsic>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
    accesses.insert(user);
  } else if (const Function* subroutine = subroutineCalledBy(user)) {
    pointers.insert(subroutine->getArg(use.getOperandNo()));
    otherUses.insert(user);
  } else if (isa<ICmpInst>(user)) {
    addSource(user->getOperand(1 - use.getOperandNo()));
    otherUses.insert(user);
  } else {
    escapes = true;
  }
}

void PrivateFamily::addSourcesOf(Value* pointer) {
  if (auto* variable = dyn_cast<AllocaInst>(pointer)) {
    variables.push_back(variable);
  } else if (auto* parameter = dyn_cast<llvm::Argument>(pointer)) {
    for (const CallInst* call : callsOf(*parameter->getParent())) {
      addSource(call->getArgOperand(parameter->getArgNo()));
    }
  } else {
    for (Value* operand : cast<Instruction>(pointer)->operands()) {
      if (operand->getType()->isPointerTy()) {
        addSource(operand);
      }
    }
  }
}

void PrivateFamily::addSource(Value* source) {
  const auto* parameter = dyn_cast<llvm::Argument>(source);
  if (handsOn(source) || isa<AllocaInst>(source) || (parameter && isSubroutine(*parameter->getParent()))) {
    pointers.insert(source);
  } else if (!isa<UndefValue, ConstantPointerNull>(source)) {
    isMixed = true;
  }
}

// Blocks are not looked into, which errs towards yes.
bool PrivateFamily::crosses(ArrayRef<const BasicBlock*> barriers, const Function& body) const {
  const auto isInBody = [&](const Instruction* each) { return each->getFunction() == &body; };
  const auto isShareable = [](const AllocaInst* each) { return each->hasMetadata(kShareable); };
  if (barriers.empty() || none_of(variables, isInBody) || all_of(variables, isShareable)) {
    return false;
  }
  if (escapes) {
    return true;
  }
  SmallVector<const BasicBlock*> accessed;
  const auto uses = to_vector(concat<Instruction* const>(accesses.getArrayRef(), otherUses.getArrayRef()));
  for (const Instruction* use : make_filter_range(uses, isInBody)) {
    accessed.push_back(use->getParent());
  }
  // An address that is worked out before a barrier must still be the work-item's own after it.
  for (const Value* pointer : make_filter_range(pointers, handsOn)) {
    const auto* address = dyn_cast<GetElementPtrInst>(pointer);
    if (isInBody(cast<Instruction>(pointer)) && !isa<AddrSpaceCastInst>(pointer) &&
        (!address || !address->hasAllConstantIndices())) {
      accessed.push_back(cast<Instruction>(pointer)->getParent());
    }
  }
  DenseSet<const BasicBlock*> afterAccess = reachableFrom(accessed);
  afterAccess.insert_range(accessed);
  const auto crossed = filter_to_vector(barriers, [&](const BasicBlock* block) { return afterAccess.contains(block); });
  DenseSet<const BasicBlock*> afterBarrier = reachableFrom(crossed);
  afterBarrier.insert_range(crossed);
  return any_of(accessed, [&](const BasicBlock* block) { return afterBarrier.contains(block); });
}

}  // namespace weft::compiler
