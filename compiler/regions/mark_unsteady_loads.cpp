#include "compiler/regions/mark_unsteady_loads.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/shapes.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether LLVM knows that the address can be read, and so may have taken the load out of its condition.
bool mayBeSpeculated(const LoadInst& load) {
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  return load.getPointerAddressSpace() == kLocal || (variable && !variable->isConstant());
}

bool mayOverwrite(const Instruction& writer, const LoadInst& load) {
  const MDNode* written = writer.getMetadata(LLVMContext::MD_alias_scope);
  const MDNode* apart = load.getMetadata(LLVMContext::MD_noalias);
  auto mayBeRead = [&](const MDOperand& scope) { return !is_contained(apart->operands(), scope.get()); };
  return writer.mayWriteToMemory() && (!written || !apart || any_of(written->operands(), mayBeRead));
}

bool isOverwrittenBeforeBarrier(const LoadInst& load) {
  SmallVector<const Instruction*> pending = {load.getNextNode()};
  SmallPtrSet<const BasicBlock*, 8> entered;
  while (!pending.empty()) {
    const Instruction* instruction = pending.pop_back_val();
    if (isCollective(*instruction)) {
      continue;
    }
    if (mayOverwrite(*instruction, load)) {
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
  if (none_of(instructions(body), isCollective)) {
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
