#include "compiler/pack/unroll_row_walks.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/drift.h"
#include "compiler/primitives.h"
#include "compiler/regions/normalise_flow.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// An unrolled iteration takes this much of each row, if it stays within the budget of instructions.
constexpr unsigned kBytesPerIteration = 32;
constexpr unsigned kMostCopies = 16;
constexpr unsigned kSizeBudget = 320;

/// The size of the largest element of which `loop` takes one after another, or 0.
unsigned bytesWalked(const Loop& loop, const Shapes& shapes) {
  Drift iterations = Drift::overIterations(loop);
  unsigned largest = 0;
  for (const Instruction& access : *loop.getHeader()) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || getLoadStoreType(&access)->isVectorTy() || !anchorOf(pointer) ||
        !is_contained({Pattern::Strided, Pattern::Scattered}, patternOf(access, shapes))) {
      continue;
    }
    const unsigned bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    if (const Step step = iterations.of(pointer); step.holdsInLow32Bits() && AbsoluteValue(*step.stride) == bytes) {
      largest = std::max(largest, bytes);
    }
  }
  return largest;
}

unsigned chooseCopies(const Loop& loop, const Shapes& shapes) {
  if (loop.getNumBlocks() != 1 || shapes.divergence().isDivergent(&loop) || hasCollective(loop)) {
    return 0;
  }
  const unsigned bytes = bytesWalked(loop, shapes);
  return bytes == 0 ? 0
                    : bit_floor(std::min<size_t>({kBytesPerIteration / bytes, kMostCopies,
                                                  kSizeBudget / loop.getHeader()->size(),
                                                  shapes.flow().mostTrips(&loop).value_or(kMostCopies)}));
}

SmallVector<std::pair<BasicBlock*, unsigned>> findWalks(const Kernel& kernel) {
  const Flow flow(*kernel.body);
  if (flow.loops().empty()) {
    return {};
  }
  const Shapes shapes(flow, Extent::oneVector(kernel));
  SmallVector<std::pair<BasicBlock*, unsigned>> walks;
  for (const Loop* loop : innermostFirst(flow.loops())) {
    if (const unsigned copies = chooseCopies(*loop, shapes); copies > 1) {
      walks.emplace_back(loop->getHeader(), copies);
    }
  }
  return walks;
}

}  // namespace

void unrollRowWalks(Kernel& kernel) {
  if (!kernel.mayTune(Optimisation::RowWalks)) {
    return;
  }
  const auto walks = findWalks(kernel);
  if (walks.empty()) {
    return;
  }
  {
    LoopFacts facts(*kernel.body);
    const TargetTransformInfo costs(kernel.module.getDataLayout());
    for (const auto& [header, copies] : walks) {
      Loop* loop = facts.loops.getLoopFor(header);
      UnrollLoopOptions options{};
      options.Count = copies;
      options.Runtime = facts.evolution.getSmallConstantTripMultiple(loop) % copies != 0;
      options.AllowExpensiveTripCount = true;
      UnrollLoop(loop, options, &facts.loops, &facts.evolution, &facts.dominators, &facts.assumptions, &costs, nullptr,
                 true);
    }
  }
  normaliseFlow(kernel, *kernel.body);
}

}  // namespace weft::compiler
