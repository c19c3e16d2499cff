#include "compiler/simplify/merge_inductions.h"

#include <llvm/IR/Dominators.h>

#include "compiler/analysis/induction.h"

namespace weft::compiler {

using namespace llvm;

namespace {

SmallVector<Induction> findSteadyInductions(const Loop& loop) {
  SmallVector<Induction> inductions;
  for (const PHINode& phi : loop.getHeader()->phis()) {
    const std::optional<Induction> induction = Induction::of(phi, loop);
    if (induction && all_of(induction->stepOperands(), [&](const Value* each) { return loop.isLoopInvariant(each); })) {
      inductions.push_back(*induction);
    }
  }
  return inductions;
}

PHINode* countIterations(const Loop& loop) {
  Builder builder(loop.getHeader(), loop.getHeader()->begin());
  PHINode* count = builder.CreatePHI(builder.getInt64Ty(), 2, "iteration");
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  count->addIncoming(builder.getInt64(0), loop.getLoopPredecessor());
  count->addIncoming(builder.CreateAdd(count, builder.getInt64(1), "", /*HasNUW=*/true, /*HasNSW=*/true),
                     loop.getLoopLatch());
  return count;
}

void derive(const Induction& induction, Value* count, const Loop& loop) {
  Builder builder(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
  Value* step = induction.emitStep(builder);
  Value* distance = builder.CreateMul(builder.CreateTrunc(count, step->getType()), step);
  replaceAndErase(induction.phi, induction.emitAt(builder, distance, loop));
}

}  // namespace

void mergeInductions(Function& function) {
  if (none_of(collect<PHINode>(function), [](const PHINode* phi) { return phi->getType()->isPointerTy(); })) {
    return;
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop* loop : innermostFirst(loops)) {
    if (pred_size(loop->getHeader()) != 2 || !loop->getLoopLatch() || !loop->getLoopPredecessor()) {
      continue;
    }
    if (const auto inductions = findSteadyInductions(*loop); any_of(inductions, std::mem_fn(&Induction::isPointer))) {
      PHINode* count = countIterations(*loop);
      for (const Induction& induction : inductions) {
        derive(induction, count, *loop);
      }
    }
  }
}

}  // namespace weft::compiler
