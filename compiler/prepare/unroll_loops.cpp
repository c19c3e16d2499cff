#include "compiler/prepare/unroll_loops.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/loop_facts.h"
#include "compiler/analysis/waiting.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

// Budgets for an unrolled loop, in instructions.
constexpr uint64_t kShortLoop = 64;
constexpr uint64_t kLoopOverArray = 2400;

constexpr size_t kManyValues = 16;

/// Beyond this an array's elements would be spilled as fast as they were made into values.
constexpr uint64_t kLargestArrayInRegisters = 512;

bool isWorthResolving(const Value* object, const DataLayout& layout) {
  if (const auto* array = dyn_cast<AllocaInst>(object)) {
    return array->getAllocationSize(layout).value_or(TypeSize::getZero()) <= kLargestArrayInRegisters;
  }
  const auto* table = dyn_cast<GlobalVariable>(object);
  return table && table->isConstant() && table->getValueType()->isArrayTy() &&
         table->getValueType()->getArrayElementType()->isIntegerTy();
}

/// Whether `value` will be a constant in each copy of the loop's body, once the loops around it are unrolled too.
bool followsCounters(const Value* value, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (const auto* phi = dyn_cast<PHINode>(value)) {
    return any_of(phi->incoming_values(), [](const Value* incoming) { return isa<Constant>(incoming); });
  }
  if (!instruction || isa<AllocaInst>(value)) {
    return !isa<llvm::Argument>(value);
  }
  return depth < 8 && isPure(*instruction) &&
         all_of(instruction->operands(), [&](const Value* operand) { return followsCounters(operand, depth + 1); });
}

bool resolvesAnIndex(const Instruction& instruction, const Loop& loop) {
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    return !loop.isLoopInvariant(instruction.getOperand(instruction.getNumOperands() - 1));
  }
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  return pointer && !loop.isLoopInvariant(pointer) &&
         isWorthResolving(getUnderlyingObject(pointer), instruction.getDataLayout()) && followsCounters(pointer);
}

bool shouldUnroll(const Kernel& kernel, const Loop& loop, uint64_t trips) {
  uint64_t size = 0;
  bool resolves = false;
  bool loads = false;
  for (const BasicBlock* block : loop.blocks()) {
    // Without its loop, nothing would show that a poll is waited on.
    if (any_of(*block, mayBeAwaited)) {
      return false;
    }
    size += block->size();
    loads = loads || any_of(*block, IsaPred<LoadInst>);
    resolves = resolves || any_of(*block, [&](const Instruction& each) { return resolvesAnIndex(each, loop); });
  }
  const bool isShort = kernel.hasFullEffort() && loop.isInnermost() && !hasCollective(loop);
  // So many sums of what is loaded are an array that another optimiser, or the author, has taken apart.
  const bool holdsArray = isShort && loads && range_size(loop.getHeader()->phis()) > kManyValues;
  return trips * size <= (resolves || holdsArray ? kLoopOverArray : isShort ? kShortLoop : 0);
}

}  // namespace

bool unrollLoops(Kernel& kernel) {
  if (!kernel.may(Optimisation::Unroll)) {
    return false;
  }
  LoopFacts facts(*kernel.body);
  const TargetTransformInfo costs(kernel.module.getDataLayout());
  bool hasUnrolled = false;
  // Inner loops come first, so a loop is never erased before its turn.
  for (Loop* loop : innermostFirst(facts.loops)) {
    const unsigned trips = facts.evolution.getSmallConstantTripCount(loop);
    if (trips == 0 || !shouldUnroll(kernel, *loop, trips)) {
      continue;
    }
    simplifyLoop(loop, &facts.dominators, &facts.loops, &facts.evolution, &facts.assumptions, nullptr, false);
    formLCSSARecursively(*loop->getOutermostLoop(), facts.dominators, &facts.loops, &facts.evolution);
    UnrollLoopOptions options{};
    options.Count = trips;
    hasUnrolled |= UnrollLoop(loop, options, &facts.loops, &facts.evolution, &facts.dominators, &facts.assumptions,
                              &costs, nullptr, true) != LoopUnrollResult::Unmodified;
  }
  return hasUnrolled;
}

}  // namespace weft::compiler
