#include "compiler/analysis/running_time.h"

#include "compiler/analysis/guesses.h"
#include "compiler/analysis/loop_facts.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

Work countWork(Function& body) {
  LoopFacts facts(body);
  Work work;
  for (const BasicBlock& block : make_filter_range(body, [](const BasicBlock& each) { return !isUnlikely(&each); })) {
    uint64_t operations = 0;
    for (const Instruction& each : make_filter_range(block, IsaPred<BinaryOperator, CallInst, LoadInst, StoreInst>)) {
      operations += callsSubroutine(each)
                        ? operationsOf(*subroutineCalledBy(&each))
                        : componentsOf(each.getType()) * (each.getType()->getScalarType()->isDoubleTy() ? 2 : 1);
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
