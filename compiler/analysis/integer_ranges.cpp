#include "compiler/analysis/integer_ranges.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

ConstantRange anything() { return ConstantRange::getFull(32); }
ConstantRange either(const ConstantRange& first, const ConstantRange& second) {
  return first.unionWith(second, ConstantRange::Signed);
}

SmallVector<const Value*> choicesOf(const Instruction& choice) {
  return to_vector_of<const Value*>(drop_begin(choice.operand_values(), isa<SelectInst>(choice) ? 1 : 0));
}

}  // namespace

ConstantRange IntegerRanges::of(const Value* value) {
  // One that is met again on the way to its own range may be anything.
  if (const auto [known, isNew] = ranges_.try_emplace(value, anything()); !isNew) {
    return known->second;
  }
  const ConstantRange range = compute(value);
  return ranges_.insert_or_assign(value, range).first->second;
}

ConstantRange IntegerRanges::compute(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) {
    const auto* constant = dyn_cast<ConstantInt>(value);
    return constant ? ConstantRange(constant->getValue()) : anything();
  }
  const auto operand = [&](unsigned index) { return of(instruction->getOperand(index)); };
  if (isa<ZExtInst, SExtInst>(instruction)) {
    const unsigned bits = instruction->getOperand(0)->getType()->getIntegerBitWidth();
    return ConstantRange::getFull(bits).castOp(cast<CastInst>(instruction)->getOpcode(), 32);
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(instruction)) {
    return operand(0).binaryOp(binary->getOpcode(), operand(1));
  }
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(instruction)) {
    return ConstantRange::intrinsic(extreme->getIntrinsicID(), {operand(0), operand(1)});
  }
  if (const auto* call = dyn_cast<IntrinsicInst>(instruction); call && call->getIntrinsicID() == Intrinsic::abs) {
    return operand(0).abs();
  }
  if (const auto* sum = dyn_cast<PHINode>(instruction); sum && flow_.loops().isLoopHeader(sum->getParent())) {
    return of(sum->getIncomingValueForBlock(flow_.loopOf(sum->getParent())->getLoopPreheader())).add(growthOf(*sum));
  }
  if (!isa<PHINode, SelectInst>(instruction)) {
    return anything();
  }
  ConstantRange range = ConstantRange::getEmpty(32);
  for (const Value* choice : choicesOf(*instruction)) {
    range = either(range, of(choice));
  }
  return range;
}

ConstantRange IntegerRanges::growthOf(const PHINode& sum) {
  const Loop* loop = flow_.loopOf(sum.getParent());
  const std::optional<unsigned> trips = flow_.mostTrips(loop);
  unsigned budget = tuning::kMostLinksOfSum;
  return trips ? excessOf(sum.getIncomingValueForBlock(loop->getLoopLatch()), sum, budget)
                     .multiply({APInt(32, 0), APInt(32, *trips)})
               : anything();
}

ConstantRange IntegerRanges::excessOf(const Value* value, const PHINode& sum, unsigned& budget) {
  const auto* link = dyn_cast<Instruction>(value);
  if (link == &sum) {
    return {APInt(32, 0)};
  }
  if (!link || budget == 0 || !flow_.loopOf(sum.getParent())->contains(link)) {
    return anything();
  }
  --budget;
  if (link->getOpcode() == Instruction::Add) {
    for (const unsigned side : {0, 1}) {
      if (const ConstantRange excess = excessOf(link->getOperand(side), sum, budget); !excess.isFullSet()) {
        return excess.add(of(link->getOperand(1 - side)));
      }
    }
  }
  if (const auto* inner = dyn_cast<PHINode>(link); inner && flow_.loops().isLoopHeader(inner->getParent())) {
    const Value* start = inner->getIncomingValueForBlock(flow_.loopOf(inner->getParent())->getLoopPreheader());
    const ConstantRange before = inner->getParent() == sum.getParent() ? anything() : excessOf(start, sum, budget);
    return before.isFullSet() ? before : before.add(growthOf(*inner));
  }
  if (!isa<PHINode, SelectInst>(link)) {
    return anything();
  }
  ConstantRange range = ConstantRange::getEmpty(32);
  for (const Value* choice : choicesOf(*link)) {
    range = either(range, excessOf(choice, sum, budget));
  }
  return range;
}

}  // namespace weft::compiler
