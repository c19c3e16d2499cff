#include "compiler/lower/let_sub_groups_wait.h"

#include "compiler/analysis/critical_sections.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isSignal(const Instruction& instruction) {
  const Value* address = addressWrittenBy(instruction);
  return address && addressSpaceOf(address) != kPrivate && (instruction.isAtomic() || instruction.isVolatile());
}

/// The instructions from which a work-item may come to a signal before it comes to a barrier of the group.
DenseSet<const Instruction*> findWaysToSignals(const Function& body) {
  DenseSet<const Instruction*> found;
  SmallVector<const Instruction*> pending(make_pointer_range(make_filter_range(instructions(body), isSignal)));
  while (!pending.empty()) {
    const Instruction* each = pending.pop_back_val();
    if (isGroupBarrier(*each) || !found.insert(each).second) {
      continue;
    }
    if (const Instruction* before = each->getPrevNode()) {
      pending.push_back(before);
    } else {
      append_range(pending, map_range(predecessors(each->getParent()),
                                      [](const BasicBlock* block) { return block->getTerminator(); }));
    }
  }
  return found;
}

/// Whether no work-item can be at `poll` while another of its sub-group waits at `barrier`.
bool alwaysPrecedes(const Instruction& barrier, const Instruction& poll, const Flow& flow) {
  const Loop* loop = flow.loopOf(barrier.getParent());
  return flow.facts().dominators.dominates(barrier.getParent(), poll.getParent()) &&
         !(loop && loop->getOutermostLoop()->contains(&poll));
}

/// Only a tile keeps a warp in step, which code that passes values through volatile local memory relies on.
bool needsTile(const Kernel& kernel) {
  return kernel.isTileForm() && any_of(instructions(*kernel.body), [](const Instruction& each) {
           return isa<LoadInst>(each) && isWarpAccess(each) && !mayBeAwaited(each);
         });
}

bool hasOneSubGroup(const Kernel& kernel) {
  const std::optional<Size3>& size = kernel.facts().localSize;
  return size && volume(*size) <= kernel.signature.subGroupSize;
}

}  // namespace

Changed letSubGroupsWait(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  const SmallVector<Instruction*> polls = findAwaitedPolls(flow);
  if (polls.empty()) {
    return Changed::Nothing;
  }
  kernel.yields = kernel.variant.runsGroupOnOneThread() && !hasOneSubGroup(kernel) && !needsTile(kernel);

  const CriticalSections locked(flow);
  const DenseSet<const Instruction*> signalling = findWaysToSignals(*kernel.body);
  for (CallInst* barrier : callsTo(*kernel.body, Primitive::SubGroupBarrier)) {
    const auto comesLater = [&](const Instruction* poll) { return alwaysPrecedes(*barrier, *poll, flow); };
    if (barrier->hasMetadata(kInStep) && (locked.contains(*barrier) || signalling.contains(barrier)) &&
        !all_of(polls, comesLater)) {
      barrier->eraseFromParent();
    }
  }
  return Changed::Instructions;
}

}  // namespace weft::compiler
