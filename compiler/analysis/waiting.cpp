#include "compiler/analysis/waiting.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Whether `instruction` reads a value that a work-item could be waiting to see change. Counters do not count: a loop
/// over a shared queue ends whatever the others do.
bool polls(const Instruction& instruction) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const auto* amount = dyn_cast<Constant>(update->getValOperand());
    const bool counts = update->getOperation() == AtomicRMWInst::Add || update->getOperation() == AtomicRMWInst::Sub;
    return !counts || (amount && amount->isNullValue());
  }
  return instruction.mayReadFromMemory() && (instruction.isAtomic() || instruction.isVolatile()) &&
         !instruction.getType()->isVoidTy();
}

/// Whether `expected` is just what `loop` last found in memory. A lock expects something else: to find it free.
bool isLastSeen(const Value* expected, const Loop& loop) {
  auto withoutCast = [](const Value* value) {
    return isa<BitCastInst>(value) ? cast<User>(value)->getOperand(0) : value;
  };
  expected = withoutCast(expected);
  if (const auto* phi = dyn_cast<PHINode>(expected); phi && loop.contains(phi)) {
    expected = withoutCast(phi->getIncomingValueForBlock(loop.getLoopLatch()));
  }
  return isa<LoadInst, AtomicRMWInst, ExtractValueInst>(expected) && !loop.isLoopInvariant(expected);
}

/// Whether `loop` goes round for no other reason than that its compare-and-exchange lost to another.
bool retries(const Loop& loop) {
  const auto* branch = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  if (loop.getNumBlocks() != 1 || !branch->isConditional()) {
    return false;
  }
  Value* exchange = nullptr;
  const auto outcome = m_CombineOr(m_ExtractValue(m_Value(exchange)), m_BitCast(m_ExtractValue(m_Value(exchange))));
  const bool testsOutcome = match(branch->getCondition(), outcome) ||
                            match(branch->getCondition(), m_Cmp(outcome, m_Value())) ||
                            match(branch->getCondition(), m_Cmp(m_Value(), outcome));
  return testsOutcome && isa<AtomicCmpXchgInst>(exchange) &&
         isLastSeen(cast<AtomicCmpXchgInst>(exchange)->getCompareOperand(), loop);
}

/// Adds to `affected` all that `loop` computes from it.
void followUses(SetVector<const Instruction*>& affected, const Loop& loop) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < affected.size(); ++next) {
    for (const User* user : affected[next]->users()) {
      if (const auto* instruction = cast<Instruction>(user); loop.contains(instruction)) {
        affected.insert(instruction);
      }
    }
  }
}

/// Whether `poll` has a say in when `loop` ends.
bool steersLoop(const Instruction& poll, const Loop& loop) {
  SetVector<const Instruction*> affected;
  affected.insert(&poll);
  followUses(affected, loop);
  if (none_of(affected, [](const Instruction* instruction) { return instruction->isTerminator(); })) {
    return false;
  }
  // Through a branch it also decides what joins choose and what is stored.
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      if (instruction.mayReadFromMemory() || (isa<PHINode>(instruction) && block != loop.getHeader())) {
        affected.insert(&instruction);
      }
    }
  }
  followUses(affected, loop);
  const BasicBlock* exiting = loop.getExitingBlock();
  return (exiting != loop.getLoopLatch() && exiting != loop.getHeader()) || affected.contains(exiting->getTerminator());
}

}  // namespace

bool waitsForOthers(const Flow& flow) {
  for (const BasicBlock* block : flow.blocks()) {
    const Loop* innermost = flow.loopOf(block);
    for (const Instruction& instruction : *block) {
      if (!innermost || !polls(instruction) || retries(*innermost)) {
        continue;
      }
      for (const Loop* loop = innermost; loop; loop = loop->getParentLoop()) {
        if (!flow.mostTrips(loop) && steersLoop(instruction, *loop)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace weft::compiler
