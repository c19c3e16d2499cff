#include "compiler/regions/mark_unsteady_loads.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/accesses.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether LLVM knows that the address can be read, and so may have taken the load out of its condition.
bool mayBeSpeculated(const LoadInst& load) {
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  return load.getPointerAddressSpace() == kLocal || (variable && !variable->isConstant());
}

bool isOverwrittenBeforeBarrier(const LoadInst& load) {
  SmallVector<const Instruction*> pending = {load.getNextNode()};
  SmallPtrSet<const BasicBlock*, 8> entered;
  while (!pending.empty()) {
    const Instruction* instruction = pending.pop_back_val();
    if (isCollective(*instruction)) {
      continue;
    }
    if (mayConflict(*instruction, load)) {
      return true;
    }
    if (!instruction->isTerminator()) {
      pending.push_back(instruction->getNextNode());
      continue;
    }
    for (const BasicBlock* successor : successors(instruction->getParent())) {
      if (entered.insert(successor).second) {
        pending.push_back(&successor->front());
      }
    }
  }
  return false;
}

}  // namespace

void markUnsteadyLoads(Function& body) {
  if (!hasCollective(body)) {
    return;
  }
  const Flow flow(body);
  const Shapes shapes(flow, Extent::wholeBlock());
  for (LoadInst* load : collect<LoadInst>(body)) {
    if (shapes.of(load).isUniform() && mayBeSpeculated(*load) && isOverwrittenBeforeBarrier(*load)) {
      load->setMetadata(kUnsteady, MDNode::get(body.getContext(), {}));
    }
  }
}

}  // namespace weft::compiler
