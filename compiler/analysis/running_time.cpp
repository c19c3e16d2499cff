#include "compiler/analysis/running_time.h"

#include "compiler/analysis/guesses.h"
#include "compiler/analysis/loop_facts.h"
#include "compiler/analysis/waiting.h"

namespace weft::compiler {

using namespace llvm;

void describeRunningTime(Kernel& kernel) {
  auto watchesOtherGroups = [](const Instruction& each) {
    return mayBeAwaited(each) && (isa<FenceInst>(each) || addressSpaceOf(each.getOperand(0)) != kLocal);
  };
  const LoopFacts facts(*kernel.body);
  kernel.needs.hasLoops = !facts.loops.empty();
  kernel.needs.mayWaitForOthers = any_of(*kernel.body, [&](const BasicBlock& block) {
    return facts.loops.getLoopFor(&block) && any_of(block, watchesOtherGroups);
  });
}

Work countWork(Function& body) {
  LoopFacts facts(body);
  Work work;
  for (const BasicBlock& block : make_filter_range(body, [](const BasicBlock& each) { return !isUnlikely(&each); })) {
    uint64_t operations = 0;
    for (const Instruction& each : make_filter_range(block, IsaPred<BinaryOperator, CallInst, LoadInst, StoreInst>)) {
      operations += componentsOf(each.getType()) * (each.getType()->getScalarType()->isDoubleTy() ? 2 : 1);
    }
    work.inCode += operations;
    for (const Loop* loop = facts.loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) {
      operations =
          SaturatingMultiply<uint64_t>(operations, std::max(facts.evolution.getSmallConstantTripCount(loop), 1U));
    }
    work.perItem = SaturatingAdd(work.perItem, operations);
  }
  return work;
}

}  // namespace weft::compiler
