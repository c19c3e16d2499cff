#include "compiler/prepare/merge_counters.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isPointer(const PHINode* phi) { return phi->getType()->isPointerTy(); }

/// Whether `phi` grows by the same amount in each iteration.
bool isCounter(const PHINode& phi, const Loop& loop) {
  const Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  if (const auto* address = dyn_cast<GetElementPtrInst>(next)) {
    return address->getPointerOperand() == &phi &&
           all_of(address->indices(), [&](const Value* index) { return loop.isLoopInvariant(index); });
  }
  const Value* amount = nullptr;
  return phi.getType()->isIntegerTy() && phi.getType()->getIntegerBitWidth() <= 64 &&
         match(next, m_c_Add(m_Specific(&phi), m_Value(amount))) && loop.isLoopInvariant(amount);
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

void derive(PHINode* counter, Value* count, const Loop& loop) {
  Value* start = counter->getIncomingValueForBlock(loop.getLoopPredecessor());
  auto* next = cast<Instruction>(counter->getIncomingValueForBlock(loop.getLoopLatch()));
  Builder builder(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
  Value* amount = isPointer(counter) ? emitGEPOffset(&builder, counter->getDataLayout(), next, /*NoAssumptions=*/true)
                                     : next->getOperand(next->getOperand(0) == counter ? 1 : 0);
  Value* distance = builder.CreateMul(builder.CreateTrunc(count, amount->getType()), amount);
  replaceAndErase(counter,
                  isPointer(counter) ? builder.CreatePtrAdd(start, distance) : builder.CreateAdd(start, distance));
}

}  // namespace

void mergeCounters(Function& function) {
  if (none_of(collect<PHINode>(function), isPointer)) {
    return;
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop* loop : innermostFirst(loops)) {
    if (pred_size(loop->getHeader()) != 2 || !loop->getLoopLatch() || !loop->getLoopPredecessor()) {
      continue;
    }
    const auto counters = filter_to_vector(make_pointer_range(loop->getHeader()->phis()),
                                           [&](const PHINode* phi) { return isCounter(*phi, *loop); });
    if (any_of(counters, isPointer)) {
      PHINode* count = countIterations(*loop);
      for (PHINode* counter : counters) {
        derive(counter, count, *loop);
      }
    }
  }
}

}  // namespace weft::compiler
