#include "compiler/analysis/waiting.h"

#include <llvm/ADT/SetVector.h>

namespace weft::compiler {

using namespace llvm;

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

bool retries(const Loop& loop) {
  return loop.isInnermost() && any_of(loop.blocks(), [&](const BasicBlock* block) {
           return any_of(*block, [&](const Instruction& instruction) {
             const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
             return exchange && !loop.isLoopInvariant(exchange->getCompareOperand());
           });
         });
}

bool steersLoop(const Instruction& poll, const Loop& loop) {
  SetVector<const Instruction*> affected;
  affected.insert(&poll);
  for (size_t next = 0; next < affected.size(); ++next) {
    for (const User* user : affected[next]->users()) {
      if (const auto* instruction = cast<Instruction>(user); loop.contains(instruction)) {
        affected.insert(instruction);
      }
    }
  }
  return any_of(affected, [](const Instruction* instruction) { return instruction->isTerminator(); });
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
