#include "compiler/analysis/steady_loads.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether `test` holds for something that may run after `start` and before the group's next barrier. It is not asked
/// about what is in `seen`, nor about what lies beyond that.
bool anyBeforeBarrier(const Instruction& start, DenseSet<const Instruction*>& seen,
                      function_ref<bool(const Instruction&)> test) {
  SmallVector<const Instruction*> pending = {start.getNextNode()};
  while (!pending.empty()) {
    const Instruction* instruction = pending.pop_back_val();
    if (primitiveOf(instruction) == Primitive::Barrier || !seen.insert(instruction).second) {
      continue;
    }
    if (test(*instruction)) {
      return true;
    }
    if (!instruction->isTerminator()) {
      pending.push_back(instruction->getNextNode());
      continue;
    }
    for (const BasicBlock* successor : successors(instruction->getParent())) {
      pending.push_back(&successor->front());
    }
  }
  return false;
}

/// Whether LLVM knows that the address can be read, and so may have taken the load out of its condition.
bool mayBeSpeculated(const LoadInst& load) {
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  return addressSpaceOf(load.getPointerOperand()) == kLocal || (variable && !variable->isConstant());
}

}  // namespace

SteadyLoads::SteadyLoads(const Function& function) {
  for (const Instruction& poll : make_filter_range(instructions(function), isPoll)) {
    anyBeforeBarrier(poll, afterPolls_, [](const Instruction&) { return false; });
  }
}

bool SteadyLoads::contains(const LoadInst& load) const {
  if (!load.isSimple() || (isShared(load.getPointerOperand()) && afterPolls_.contains(&load))) {
    return false;
  }
  const auto [known, isNew] = isOverwritten_.try_emplace(&load);
  if (isNew && mayBeSpeculated(load)) {
    DenseSet<const Instruction*> seen;
    known->second = anyBeforeBarrier(
        load, seen, [&](const Instruction& each) { return !primitiveOf(&each) && mayConflict(each, load); });
  }
  return !known->second;
}

}  // namespace weft::compiler
