#include "compiler/regions/share_counters.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/shapes.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Whether `next` is `counter` moved by a uniform amount.
bool advancesAlike(const PHINode* counter, const Value* next, const Shapes& shapes) {
  auto isUniform = [&](const Value* value) { return shapes.of(value).isUniform(); };
  if (const auto* address = dyn_cast<GetElementPtrInst>(next)) {
    return address->getPointerOperand() == counter && all_of(address->indices(), isUniform);
  }
  const Value* amount = nullptr;
  return counter->getType()->isIntegerTy() &&
         (match(next, m_c_Add(m_Specific(counter), m_Value(amount))) ||
          match(next, m_Sub(m_Specific(counter), m_Value(amount)))) &&
         isUniform(amount);
}

void share(PHINode* counter, const Loop& loop) {
  Value* start = counter->getIncomingValueForBlock(loop.getLoopPreheader());
  auto* next = cast<Instruction>(counter->getIncomingValueForBlock(loop.getLoopLatch()));
  const bool isPointer = counter->getType()->isPointerTy();
  Builder builder(counter);
  auto fromStart = [&](Value* distance) {
    return isPointer ? builder.CreatePtrAdd(start, distance) : builder.CreateAdd(start, distance);
  };
  PHINode* distance = builder.CreatePHI(isPointer ? builder.getInt64Ty() : counter->getType(), 2, "distance");

  builder.SetInsertPoint(next);
  Value* nextDistance = nullptr;
  if (isPointer) {
    nextDistance = builder.CreateAdd(distance, emitGEPOffset(&builder, counter->getDataLayout(), next, true));
  } else {
    Value* amount = next->getOperand(next->getOperand(0) == counter ? 1 : 0);
    nextDistance = builder.CreateBinOp(cast<BinaryOperator>(next)->getOpcode(), distance, amount);
  }
  distance->addIncoming(Constant::getNullValue(distance->getType()), loop.getLoopPreheader());
  distance->addIncoming(nextDistance, loop.getLoopLatch());
  replaceAndErase(next, fromStart(nextDistance));

  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  replaceAndErase(counter, fromStart(distance));
}

}  // namespace

void shareCounters(Kernel& kernel) {
  if (!hasCollective(*kernel.body)) {
    return;
  }
  const Flow flow(*kernel.body);
  const Shapes shapes(flow, Extent::wholeBlock());
  SmallVector<std::pair<PHINode*, const Loop*>> counters;
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    if (!hasCollective(*loop)) {
      continue;
    }
    for (PHINode& phi : loop->getHeader()->phis()) {
      if (!shapes.of(&phi).isUniform() &&
          advancesAlike(&phi, phi.getIncomingValueForBlock(loop->getLoopLatch()), shapes)) {
        counters.emplace_back(&phi, loop);
      }
    }
  }
  for (const auto& [counter, loop] : counters) {
    share(counter, *loop);
  }
}

}  // namespace weft::compiler
