#include "compiler/simplify/even_out_trips.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/analysis/loop_facts.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool endsAtConstant(const BasicBlock& latch) {
  const auto* test = dyn_cast<ICmpInst>(latch.getTerminator()->getOperand(0));
  return !test || any_of(test->operand_values(), IsaPred<Constant>);
}

void countTrips(const Loop& loop, const APInt& backEdges) {
  BasicBlock* header = loop.getHeader();
  auto* branch = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  Builder builder(header, header->begin());
  PHINode* trip = builder.CreatePHI(builder.getIntNTy(backEdges.getBitWidth()), 2, "trip");
  builder.SetInsertPoint(branch);
  trip->addIncoming(Constant::getNullValue(trip->getType()), loop.getLoopPredecessor());
  trip->addIncoming(builder.CreateAdd(trip, ConstantInt::get(trip->getType(), 1)), branch->getParent());
  branch->setCondition(builder.CreateICmp(branch->getSuccessor(0) == header ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ, trip,
                                          builder.getInt(backEdges)));
}

}  // namespace

void evenOutTrips(Function& function) {
  LoopFacts facts(function);
  SmallVector<std::pair<const Loop*, APInt>> even;
  for (const Loop* loop : facts.loops.getLoopsInPreorder()) {
    const BasicBlock* latch = loop->getLoopLatch();
    if (!latch || loop->getExitingBlock() != latch || !isa<BranchInst>(latch->getTerminator()) ||
        pred_size(loop->getHeader()) != 2) {
      continue;
    }
    const SCEV* count = facts.evolution.getBackedgeTakenCount(loop);
    if (isa<SCEVCouldNotCompute>(count) || (isa<SCEVConstant>(count) && endsAtConstant(*latch))) {
      continue;
    }
    if (const ConstantRange range = facts.evolution.getUnsignedRange(count); range.isSingleElement()) {
      even.emplace_back(loop, range.getLower());
    }
  }
  for (const auto& [loop, backEdges] : even) {
    countTrips(*loop, backEdges);
  }
}

}  // namespace weft::compiler
