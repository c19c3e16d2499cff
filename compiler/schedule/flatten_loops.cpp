#include "compiler/schedule/flatten_loops.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/guesses.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/demote_values.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Lanes will be in different rounds of the outer loop, so nothing in it may depend on who runs it together.
bool canFlatten(const Loop& inner) {
  const Loop* outer = inner.getParentLoop();
  return inner.isInnermost() && outer && outer->getSubLoops().size() == 1 &&
         none_of(outer->blocks(), [](const BasicBlock* block) {
           return any_of(*block, [](const Instruction& each) {
             return isCollective(each) || needsConvergence(each) || mayBeAwaited(each);
           });
         });
}

bool gainsByFlattening(const Loop& inner, const Shapes& shapes, const Target& target) {
  const Loop& outer = *inner.getParentLoop();
  if (!shapes.divergence().isDivergent(&inner) || shapes.flow().isShort(&inner) ||
      shapes.flow().mostTrips(&outer).value_or(UINT_MAX) < tuning::kFewestFlattenedRounds) {
    return false;
  }
  double within = 0;
  double around = 0;
  for (const BasicBlock* block : make_filter_range(outer.blocks(), std::not_fn(isUnlikely))) {
    for (const Instruction& each : *block) {
      // What follows either loop's count would become a gather.
      if (each.mayReadOrWriteMemory() &&
          (!isa<LoadInst, StoreInst>(each) || patternOf(each, shapes) != Pattern::Scattered)) {
        return false;
      }
      (inner.contains(block) ? within : around) += costOf(each, shapes, shapes.extent().span, target).operations;
    }
  }
  // The outer loop's own code, and the masks for it, will run in nearly every iteration.
  return around + tuning::kFlatteningOperations <= within * tuning::kMostAroundFlattened;
}

void flatten(const Loop& inner) {
  const Loop& outer = *inner.getParentLoop();
  Function& function = *outer.getHeader()->getParent();
  const std::array latches = {outer.getLoopLatch(), inner.getLoopLatch()};
  const std::array headers = {outer.getHeader(), inner.getHeader()};
  BasicBlock* preheader = outer.getLoopPreheader();
  const SmallVector<AllocaInst*> variables = demoteValues(outer.getBlocks());

  BasicBlock* header = BasicBlock::Create(function.getContext(), "flattened", &function);
  Builder builder(header);
  PHINode* isWithin = builder.CreatePHI(builder.getInt1Ty(), 3, "isWithin");
  // Or LLVM would take the two loops apart again.
  insertConverge(builder);
  builder.CreateCondBr(isWithin, headers[1], headers[0]);
  preheader->getTerminator()->replaceSuccessorWith(headers[0], header);
  isWithin->addIncoming(builder.getFalse(), preheader);
  for (const unsigned level : {0, 1}) {
    latches[level]->getTerminator()->replaceSuccessorWith(headers[level], header);
    isWithin->addIncoming(builder.getInt1(level == 1), latches[level]);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

}  // namespace

Changed chooseFlattening(Kernel& kernel, Analyses& analyses) {
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    if (canFlatten(*loop)) {
      const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
      kernel.decide(*loop, &LoopSchedule::flattens, gainsByFlattening(*loop, shapes, kernel.target));
    }
  }
  return Changed::Nothing;
}

Changed flattenLoops(Kernel& kernel, Analyses& analyses) {
  const auto chosen = filter_to_vector(analyses.flow(*kernel.body).loops().getLoopsInPreorder(), [&](const Loop* loop) {
    return kernel.decided(*loop, &LoopSchedule::flattens) == true;
  });
  for (const Loop* loop : chosen) {
    flatten(*loop);
  }
  return chosen.empty() ? Changed::Nothing : Changed::ControlFlow;
}

}  // namespace weft::compiler
