#include "compiler/analysis/running_time.h"

#include "compiler/analysis/loop_facts.h"

namespace weft::compiler {

using namespace llvm;

void describeRunningTime(Kernel& kernel) {
  auto watchesOtherGroups = [](const Instruction& each) {
    return (each.isAtomic() || each.isVolatile()) && !isa<FenceInst>(each) && each.mayReadFromMemory() &&
           !each.use_empty() && each.getOperand(0)->getType() != PointerType::get(each.getContext(), kLocal);
  };
  const LoopFacts facts(*kernel.body);
  kernel.needs.hasLoops = !facts.loops.empty();
  kernel.needs.mayWaitForOthers = any_of(*kernel.body, [&](const BasicBlock& block) {
    return facts.loops.getLoopFor(&block) && any_of(block, watchesOtherGroups);
  });
}

}  // namespace weft::compiler
