#include "compiler/debug/unset_values.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>

#include "compiler/checks.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether every use of `pointer` is plainly an access of whole words, each of which can have an origin.
bool isAccessedByWords(Value& pointer) {
  return all_of(pointer.uses(), [](const Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
      return isAccessedByWords(*user);
    }
    return user->isLifetimeStartOrEnd() || any_of(accessesOf(*user), [&](const CheckedAccess& access) {
             const uint64_t bytes = access.knownBytes().value_or(1) / access.components();
             return access.pointerOperand == use.getOperandNo() && !user->isAtomic() &&
                    access.alignment >= sizeof(UnsetOrigin) && bytes != 0 && bytes % sizeof(UnsetOrigin) == 0 &&
                    (bytes <= sizeof(uint64_t) || isa<MemSetInst>(user));
           });
  });
}

bool isSeenOutsideGroup(Instruction& instruction) {
  const SmallVector<CheckedAccess, 2> accesses = accessesOf(instruction);
  if (!accesses.empty()) {
    return accesses.back().has(CheckedSite::kWrites) && accesses.back().mayBeIn(kGlobal);
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return isGroupBarrier(instruction) || (callee && callee->isDeclaration() && !callee->isIntrinsic() &&
                                         !primitiveOf(call) && !call->getType()->isVoidTy());
}

}  // namespace

Value* writtenValueOf(Instruction& instruction) {
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    return exchange->getNewValOperand();
  }
  return isa<MemIntrinsic>(instruction) ? nullptr : instruction.getOperand(isa<StoreInst>(instruction) ? 0 : 1);
}

UnsetValues::UnsetValues(Function& function) : postDominators_(function) {
  const ReversePostOrderTraversal<Function*> order(&function);
  const auto progress = [&] { return values_.size() + variables_.size() + joins_.size(); };
  for (size_t before = SIZE_MAX; std::exchange(before, progress()) != progress();) {
    for (BasicBlock* block : order) {
      for_each(*block, [&](Instruction& instruction) { visit(instruction); });
    }
  }
}

AllocaInst* UnsetValues::variableOf(Value* pointer) const {
  Value* object = getUnderlyingObject(pointer, 0);
  return variables_.contains(object) ? cast<AllocaInst>(object) : nullptr;
}

ArrayRef<BasicBlock*> UnsetValues::joinsAfter(const BasicBlock* block) const {
  const auto found = joinsAfter_.find(block);
  return found != joinsAfter_.end() ? found->second : ArrayRef<BasicBlock*>();
}

void UnsetValues::visit(Instruction& instruction) {
  const bool isGuarded = joinsAfter_.contains(instruction.getParent());
  bool isUnset = any_of(instruction.operand_values(), [&](const Value* each) { return mayBeUnset(each); });
  if (instruction.isTerminator()) {
    if (isUnset && !joins_.contains(&instruction)) {
      findJoin(instruction);
    }
    return;
  }
  isUnset |= isa<PHINode>(instruction) && (isGuarded || isJoin(instruction.getParent()));
  for (const CheckedAccess& access : accessesOf(instruction)) {
    isUnset |= access.has(CheckedSite::kReads) && (access.mayBeIn(kLocal) || variableOf(access.pointer()));
    if (access.has(CheckedSite::kWrites)) {
      visitWrite(access, isUnset || isGuarded);
    }
  }
  if (isUnset) {
    values_.insert(&instruction);
  }
}

void UnsetValues::visitWrite(const CheckedAccess& write, bool writesUnset) {
  auto* variable = writesUnset ? dyn_cast<AllocaInst>(getUnderlyingObject(write.pointer(), 0)) : nullptr;
  if (!variable) {
    return;
  }
  const auto [known, isNew] = isFollowed_.try_emplace(variable);
  known->second = isNew ? isAccessedByWords(*variable) : known->second;
  if (known->second) {
    variables_.insert(variable);
  }
}

void UnsetValues::findJoin(Instruction& branch) {
  BasicBlock* join = postDominators_.getNode(branch.getParent())->getIDom()->getBlock();
  joins_[&branch] = nullptr;
  SetVector<BasicBlock*> between;
  const auto reachFrom = [&](BasicBlock* block) {
    between.insert_range(make_filter_range(successors(block), [&](const BasicBlock* each) { return each != join; }));
  };
  reachFrom(branch.getParent());
  for (size_t next = 0; join && next < between.size(); ++next) {
    if (any_of(*between[next], isSeenOutsideGroup)) {
      return;
    }
    reachFrom(between[next]);
  }
  if (!join) {
    return;
  }
  joins_[&branch] = join;
  joinBlocks_.insert(join);
  for (const BasicBlock* block : between) {
    if (SmallVector<BasicBlock*, 2>& joins = joinsAfter_[block]; !is_contained(joins, join)) {
      joins.push_back(join);
    }
  }
}

}  // namespace weft::compiler
