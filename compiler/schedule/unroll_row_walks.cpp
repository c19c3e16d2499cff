#include "compiler/schedule/unroll_row_walks.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/iteration_strides.h"
#include "compiler/analysis/narrow_terms.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The size of the largest element of which `loop` takes one after another, or 0.
unsigned bytesWalked(const Loop& loop, const Shapes& shapes) {
  IterationStrides iterations = IterationStrides::ofLoop(loop);
  // A private array is contiguous across lanes already, but several of its bytes can go into one instruction.
  const bool sumsBytes = any_of(*loop.getHeader(), [](Instruction& each) { return NarrowTerm::of(&each).has_value(); });
  unsigned largest = 0;
  for (const Instruction& access : *loop.getHeader()) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || getLoadStoreType(&access)->isVectorTy() || (addressSpaceOf(pointer) == kPrivate && !sumsBytes) ||
        !is_contained({Pattern::Strided, Pattern::Scattered}, patternOf(access, shapes))) {
      continue;
    }
    const unsigned bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    if (const Stride stride = iterations.of(pointer);
        stride.amount && keepsStride(pointer, stride) && AbsoluteValue(*stride.amount) == bytes) {
      largest = std::max(largest, bytes);
    }
  }
  return largest;
}

unsigned findBestCopies(const Loop& loop, const Shapes& shapes) {
  const unsigned bytes = bytesWalked(loop, shapes);
  return bytes == 0
             ? 0
             : bit_floor(std::min<size_t>({tuning::kRowBytesPerIteration / bytes, tuning::kMostRowWalkCopies,
                                           tuning::kLargestRowWalk / loop.getHeader()->size(),
                                           shapes.flow().mostTrips(&loop).value_or(tuning::kMostRowWalkCopies)}));
}

}  // namespace

Changed chooseUnrolling(Kernel& kernel, Analyses& analyses) {
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
    if (loop->getNumBlocks() == 1 && !shapes.divergence().isDivergent(loop) && !hasCollective(*loop) &&
        none_of(*loop->getHeader(), mayBeAwaited)) {
      kernel.decide(*loop, &LoopSchedule::unroll, std::max(findBestCopies(*loop, shapes), 1U));
    }
  }
  return Changed::Nothing;
}

Changed unrollPartly(Kernel& kernel, Analyses&) {
  if (none_of(make_second_range(kernel.schedule.loops), [](const LoopSchedule& each) { return each.unroll > 1; })) {
    return Changed::Nothing;
  }
  // LLVM changes these as it goes, so they cannot be the shared ones.
  LoopFacts facts(*kernel.body);
  const TargetTransformInfo costs(kernel.module.getDataLayout());
  for (Loop* loop : innermostFirst(facts.loops)) {
    UnrollLoopOptions options{};
    options.Count = kernel.decided(*loop, &LoopSchedule::unroll).value_or(1);
    if (options.Count > 1) {
      options.Runtime = facts.evolution.getSmallConstantTripMultiple(loop) % options.Count != 0;
      options.AllowExpensiveTripCount = true;
      UnrollLoop(loop, options, &facts.loops, &facts.evolution, &facts.dominators, &facts.assumptions, &costs, nullptr,
                 true);
    }
  }
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
